"""An item as it was found, with none of its answers."""

import email
import email.policy
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

import icalendar


@dataclass
class Item:
    id: str
    kind: str
    type: str
    path: str
    file: Path
    reference_date: date
    account: dict[str, "Item"]
    # By path, the display name and the components.
    collections: dict[str, list]

    @cached_property
    def raw(self) -> bytes:
        return self.file.read_bytes()

    @cached_property
    def message(self) -> email.message.Message:
        """With its headers undecoded."""
        return email.message_from_bytes(self.raw, policy=email.policy.compat32)

    @cached_property
    def calendar(self) -> icalendar.Calendar:
        return icalendar.Calendar.from_ical(self.raw)

    @cached_property
    def lines(self) -> list[str]:
        """The unfolded lines of a calendar or a card, apart from its time zones."""
        text = re.sub(r"\r\n[ \t]", "", self.raw.decode())
        return re.sub(r"(?s)BEGIN:VTIMEZONE.*?END:VTIMEZONE\r\n", "", text).splitlines()

    def count(self, pattern: str) -> int:
        """How many of its lines start like this."""
        return sum(bool(re.match(pattern, line, re.IGNORECASE)) for line in self.lines)

    def neighbours(self) -> list["Item"]:
        """The other items of its folder or collection."""
        folder = self.file.parent
        return [other for other in self.account.values() if other.file.parent == folder and other is not self]

    def attachment(self, name: str, media_type: str, content: bytes) -> dict:
        twins = [other.id for other in self.account.values() if other.kind == "file" and other.raw == content]
        return {"name": name, "mediaType": media_type, "sameAs": " ".join(twins)}


def moment(value: date) -> str:
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return value.isoformat()


def present(**fields: object) -> dict:
    return {key: value for key, value in fields.items() if value is not None}
