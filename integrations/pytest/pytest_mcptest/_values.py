"""What the calls on items give."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.message import Message
from pathlib import Path
from typing import Any, Literal

from ._manifest import Kind


@dataclass(frozen=True, repr=False)
class StoredItem:
    """An item as its backend holds it."""

    kind: Kind
    id: str | None
    """Of an item that was seeded or added."""
    uid: str | None
    path: str
    url: str
    etag: str
    media_type: str
    size: int
    sha256: str
    bytes: bytes
    expect: Mapping[str, Any] = field(hash=False)
    """What a correct reader finds. It is empty where there is a `problem`."""
    problem: str | None
    """Why it cannot be parsed."""
    fields: Mapping[str, Any] = field(hash=False)
    """All of it, with what only some kinds have, such as a note's "title"."""

    def __repr__(self) -> str:
        return f"<StoredItem {self.kind} {self.path}>"


@dataclass(frozen=True, repr=False)
class Invitation(StoredItem):
    """The event in the account's calendar."""

    original: StoredItem
    """The same in the person's calendar."""
    mail: StoredItem | None
    """The iMIP request in the account's inbox, where the test has a Maildir."""


@dataclass(frozen=True)
class SentMail:
    """A mail that the account's SMTP server has taken. `from_` and `to` are the envelope's."""

    from_: str
    to: list[str] = field(hash=False)
    subject: str
    file: Path
    """Its bytes. A reset removes the file."""


def sent_mail(entry: dict[str, Any]) -> SentMail:
    return SentMail(entry["from"], entry["to"], entry["subject"], Path(entry["file"]))


def stored_item(entry: dict[str, Any]) -> StoredItem:
    return StoredItem(**_arguments(entry))


def invitation(entry: dict[str, Any]) -> Invitation:
    mail = stored_item(entry["mail"]) if "mail" in entry else None
    return Invitation(**_arguments(entry), original=stored_item(entry["original"]), mail=mail)


def _arguments(entry: dict[str, Any]) -> dict[str, Any]:
    names = ("kind", "id", "uid", "path", "url", "etag", "size", "sha256", "bytes", "problem")
    renamed = {"media_type": entry["mediaType"], "expect": entry.get("expect", {}), "fields": entry}
    return {name: entry.get(name) for name in names} | renamed


class FieldChange(dict[str, Any]):
    """A dict with "before" and "after". None stands for a field that is not set."""

    @property
    def before(self) -> Any:
        return self["before"]

    @property
    def after(self) -> Any:
        return self["after"]


@dataclass(frozen=True)
class ItemChange:
    """One thing that a client has done to the account since the test began."""

    action: Literal["created", "updated", "deleted", "moved"]
    kind: Kind | Literal["folder", "calendar", "addressbook", "mailbox", "notebook"]
    path: str
    id: str | None
    from_: str | None
    """Where it was moved from."""
    uid: str | None
    """Of a note."""
    fields: Mapping[str, FieldChange] = field(hash=False)
    """Named as in `expect`."""


def item_change(entry: dict[str, Any]) -> ItemChange:
    fields = {name: FieldChange(sides) for name, sides in entry["fields"].items()}
    named: dict[str, Any] = {name: entry.get(name) for name in ("action", "kind", "path", "id", "uid")}
    return ItemChange(**named, from_=entry.get("from"), fields=fields)


@dataclass(frozen=True)
class Shared:
    """Where the account's client finds what is shared with it. Both end with a slash."""

    path: str
    url: str


@dataclass(frozen=True)
class Response:
    status: int
    headers: Message = field(repr=False, hash=False)
    """Their names count in any case."""
    content: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        return self.content.decode(self.headers.get_content_charset("utf-8"))

    def json(self) -> Any:
        return json.loads(self.content)


def response(entry: dict[str, Any]) -> Response:
    headers = Message()
    for name, value in entry["headers"]:
        headers[name] = value
    return Response(entry["status"], headers, entry["body"])
