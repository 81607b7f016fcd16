"""What a test does with an account's items: it arranges its own, and sees what its client wrote."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from json import dumps
from typing import TYPE_CHECKING, Any, Literal

from . import _values
from ._connection import Connection
from ._fields import ContactFields, EventFields, FileContent, MailFields, NoteFields, TaskFields, Time
from ._manifest import Item, Kind
from ._values import Invitation, ItemChange, Response, Shared, StoredItem
from ._wire import Wire, camel, camel_keys, without_none

if TYPE_CHECKING:
    from typing_extensions import Unpack

ItemRef = Item | StoredItem | ItemChange | str
"""An item, a change, or the id of an item that was seeded or added."""

ExpectedChange = ItemRef | Mapping[str, Any]


class Add:
    """Each writes one item straight into its backend. Every field has a default."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire

    def event(self, **fields: Unpack[EventFields]) -> StoredItem:
        __tracebackhide__ = True
        return self._add("event", fields)

    def task(self, **fields: Unpack[TaskFields]) -> StoredItem:
        __tracebackhide__ = True
        return self._add("task", fields)

    def contact(self, **fields: Unpack[ContactFields]) -> StoredItem:
        __tracebackhide__ = True
        return self._add("contact", fields)

    def note(self, **fields: Unpack[NoteFields]) -> StoredItem:
        __tracebackhide__ = True
        return self._add("note", fields)

    def mail(self, **fields: Unpack[MailFields]) -> StoredItem:
        __tracebackhide__ = True
        return self._add("mail", fields)

    def file(
        self,
        path: str | None = None,
        content: FileContent | None = None,
        *,
        size: int | None = None,
        modified: Time | None = None,
        media_type: str | None = None,
    ) -> StoredItem:
        """`size` gives so many bytes that do not compress. A `Path` as content is read."""
        __tracebackhide__ = True
        fields = {"content": content, "size": size, "modified": modified, "media_type": media_type}
        return self._add("file", fields, path)

    def _add(self, kind: Kind, fields: Mapping[str, object], *path: str | None) -> StoredItem:
        __tracebackhide__ = True
        return _values.stored_item(self._wire.call("add", kind, *path, camel_keys(without_none(fields))))


class ItemAccess:
    """What the account and its people have in common."""

    connection: Connection

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self.add = Add(wire)

    @property
    def user(self) -> str:
        return self.connection.user

    def change(self, item: ItemRef, content: FileContent | None = None, **fields: object) -> StoredItem:
        """Changes these fields as the user's other device would. None takes a field out."""
        __tracebackhide__ = True
        edits = camel_keys(fields) | without_none({"content": content})
        return _values.stored_item(self._wire.call("change", item, edits))

    def remove(self, item: ItemRef) -> None:
        """Deletes the item as the user's other device would."""
        __tracebackhide__ = True
        self._wire.call("remove", item)

    def expire_sync_token(self, collection: str) -> None:
        """Makes every sync token of a calendar or an address book invalid. Its items stay."""
        __tracebackhide__ = True
        self._wire.call("expireSyncToken", collection)

    def read(self, item: ItemRef) -> StoredItem:
        """The item as its backend holds it now. Raises if it is gone."""
        __tracebackhide__ = True
        return _values.stored_item(self._wire.call("read", item))

    def stored(self, kind: Kind) -> list[StoredItem]:
        """All items of the kind as their backend holds them now, without those in a trash."""
        __tracebackhide__ = True
        return [_values.stored_item(entry) for entry in self._wire.call("stored", kind)]

    def changes(self, *, only: Sequence[str] | None = None) -> list[ItemChange]:
        """What differs from the start of the test, less what the test itself has arranged."""
        __tracebackhide__ = True
        options = without_none({"only": [only] if isinstance(only, str) else only})
        return [_values.item_change(entry) for entry in self._wire.call("changes", options)]

    def assert_changed_only(self, *expected: ExpectedChange | Iterable[ExpectedChange]) -> None:
        """Fails with a diff unless the account has these changes and no others.

        An item or an id stands for any change to it. A dict may have "item", "action", "kind", "id", "path",
        "from" and "fields", which lists all the fields that have changed.
        """
        __tracebackhide__ = True
        given = [one for group in expected for one in _members(group)]
        if mismatch := self._wire.call("mismatch", *map(_pattern, given)):
            raise AssertionError(mismatch)

    def fetch(
        self,
        backend: Literal["radicale", "ocis", "joplin"],
        path: str = "",
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: str | bytes | None = None,
        json: object = None,
    ) -> Response:
        """A request as the account's user, which counts as a client's. No status raises."""
        __tracebackhide__ = True
        if json is not None:
            body, headers = dumps(json), {"content-type": "application/json", **(headers or {})}
        init = without_none({"method": method, "headers": headers, "body": body})
        return _values.response(self._wire.call("fetch", backend, path, init))

    def url_of(self, item: ItemRef) -> str:
        """Where a client finds the item. A mail's is a file: URL."""
        __tracebackhide__ = True
        return str(self._wire.call("urlOf", item))


class Person(ItemAccess):
    """One of the config's `people`: an empty account in Radicale and oCIS."""

    def __init__(self, name: str, wire: Wire) -> None:
        __tracebackhide__ = True
        super().__init__(wire)
        self.name = name
        self.connection = Connection(wire.call("connection"))

    def __repr__(self) -> str:
        return f"<Person {self.user}>"

    def share(
        self,
        *,
        folder: str | None = None,
        calendar: str | None = None,
        addressbook: str | None = None,
        role: Literal["viewer", "editor"] = "viewer",
    ) -> Shared:
        """Shares one of the three with the test account. One that is missing is made."""
        __tracebackhide__ = True
        what = without_none({"folder": folder, "calendar": calendar, "addressbook": addressbook})
        return Shared(**self._wire.call("share", what, {"role": role}))

    def invite(self, **fields: Unpack[EventFields]) -> Invitation:
        """Invites the test account, and any `attendees`. The account has not answered yet."""
        __tracebackhide__ = True
        return _values.invitation(self._wire.call("invite", camel_keys(without_none(fields))))


def _members(group: object) -> Iterable[object]:
    return group if isinstance(group, Iterable) and not isinstance(group, str | Mapping) else [group]


def _pattern(expected: object) -> object:
    if isinstance(expected, Mapping):
        return {camel(key): value for key, value in expected.items()}
    return {"item": expected}
