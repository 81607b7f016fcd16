"""The keyword arguments of `add`, `change` and `invite`, for editors and type checkers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from os import PathLike
from typing import Any, Literal, TypedDict

Time = datetime | date | str
"""A day, a time with an offset, or one without, which is on the clock of its zone."""

Address = str | Mapping[str, str]
"""An address alone, or a dict with "address" and "name". An attendee may have a "status" too."""

Flag = Literal["draft", "flagged", "passed", "replied", "seen", "trashed"]


@dataclass(frozen=True)
class Generated:
    """What a function of `pytest_mcptest.generate` gives."""

    bytes: bytes = field(repr=False)
    expect: Mapping[str, Any] = field(hash=False)
    media_type: str


FileContent = str | bytes | PathLike[str] | Generated


class _Attached(TypedDict):
    name: str
    content: FileContent


class Attachment(_Attached, total=False):
    media_type: str


class Repeat(TypedDict, total=False):
    every: Literal["day", "week", "month", "year"]
    count: int
    skip: Sequence[Time]
    move: Sequence[Mapping[Literal["from", "start", "end"], Time]]


class _Entry(TypedDict, total=False):
    uid: str
    collection: str
    summary: str
    description: str
    categories: Sequence[str]
    zone: str


class EventFields(_Entry, total=False):
    start: Time
    end: Time
    minutes: int
    location: str
    status: Literal["CONFIRMED", "TENTATIVE", "CANCELLED"]
    repeat: Repeat
    organizer: Address
    attendees: Sequence[Address]
    alarm_minutes_before: int


class TaskFields(_Entry, total=False):
    due: Time
    completed: Time
    percent_complete: int
    priority: int


class ContactFields(TypedDict, total=False):
    uid: str
    collection: str
    name: str
    prefix: str
    given_name: str
    family_name: str
    email: str
    emails: Mapping[str, str]
    phone: str
    phones: Mapping[str, str]
    organization: str
    job_title: str
    address: Mapping[Literal["street", "postal_code", "city", "country"], str]
    birthday: date | str
    note: str
    photo: Mapping[str, object]


class NoteFields(TypedDict, total=False):
    notebook: str
    title: str
    body: str
    tags: Sequence[str]
    todo: Mapping[Literal["due", "completed"], Time]
    created: Time
    modified: Time
    trashed: Time
    attachments: Sequence[Attachment]


class MailFields(TypedDict, total=False):
    mailbox: str
    from_: Address
    to: Address | Sequence[Address]
    cc: Address | Sequence[Address]
    subject: str
    text: str
    paragraphs: Sequence[str]
    html: bool
    date: Time
    flags: Sequence[Flag] | str
    message_id: str
    in_reply_to: str
    attachments: Sequence[Attachment]
