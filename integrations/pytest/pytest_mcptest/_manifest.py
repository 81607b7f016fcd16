"""The answer key."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from ._errors import McptestError

Kind = Literal["file", "mail", "event", "task", "contact", "note"]
Filter = str | Iterable[str] | None


@dataclass(frozen=True, repr=False)
class Item:
    id: str
    kind: Kind
    preset: str
    about: str
    path: str
    """Where the item lives in its backend, below the account's root."""
    file: Path
    """The generated file."""
    media_type: str
    size: int
    sha256: str
    marker: str | None
    """A unique ASCII word inside the item, where it can hold one."""
    expect: Mapping[str, Any] = field(hash=False)
    """What a correct reader finds. Its "type" says which other keys it has."""
    fields: Mapping[str, Any] = field(hash=False)
    """The whole entry, with what only some kinds have, such as "uid"."""

    def __repr__(self) -> str:
        return f"<Item {self.id}>"


class Manifest:
    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_bytes())
        self._path = path
        self.reference_date = date.fromisoformat(data["referenceDate"])
        self.presets: tuple[str, ...] = tuple(data["presets"])
        self.items = tuple(_item(entry, path.parent) for entry in data["items"])

    def __repr__(self) -> str:
        return f"<Manifest {self._path}>"

    def get(self, id: str) -> Item:
        __tracebackhide__ = True
        return self.select(id=id)[0]

    def select(
        self,
        *,
        kind: Filter = None,
        id: Filter = None,
        type: Filter = None,
        path: Filter = None,
        preset: Filter = None,
    ) -> list[Item]:
        """The items that pass every filter, in the manifest's order.

        A filter is one value or several. `type` is that of `expect`, and `path` is an fnmatch pattern.
        A value that selects nothing is an error, or a typing mistake would quietly drop tests.
        """
        __tracebackhide__ = True
        given = {"kind": kind, "id": id, "type": type, "path": path, "preset": preset}
        filters = {
            name: [values] if isinstance(values, str) else list(values)
            for name, values in given.items()
            if values is not None
        }
        selected = [
            item
            for item in self.items
            if all(any(_MATCHES[name](item, value) for value in values) for name, values in filters.items())
        ]
        for name, values in filters.items():
            for value in values:
                if not any(_MATCHES[name](item, value) for item in selected):
                    raise self._no_match({**filters, name: [value]})
        if not selected:
            raise self._no_match(filters)
        return selected

    def _no_match(self, filters: dict[str, list[str]]) -> McptestError:
        wanted = " and ".join(
            f"{name} {' or '.join(map(repr, values)) or 'in an empty list'}"
            for name, values in filters.items()
        )
        presets = f"in the presets {', '.join(self.presets)}" if self.presets else "and no preset"
        message = f"The manifest has no item with {wanted} {presets}."
        return McptestError("usage", message, f"The items are listed in {self._path}.")


_MATCHES: dict[str, Callable[[Item, str], bool]] = {
    "kind": lambda item, kind: item.kind == kind,
    "id": lambda item, id: item.id == id,
    "preset": lambda item, preset: item.preset == preset,
    "type": lambda item, type: item.expect["type"] == type,
    # Some paths have brackets, which a pattern would read as a set.
    "path": lambda item, pattern: item.path == pattern or fnmatchcase(item.path, pattern),
}


def _item(entry: dict[str, Any], folder: Path) -> Item:
    return Item(
        id=entry["id"],
        kind=entry["kind"],
        preset=entry["preset"],
        about=entry["about"],
        path=entry["path"],
        file=folder / entry["file"],
        media_type=entry["mediaType"],
        size=entry["size"],
        sha256=entry["sha256"],
        marker=entry.get("marker"),
        expect=entry["expect"],
        fields=entry,
    )
