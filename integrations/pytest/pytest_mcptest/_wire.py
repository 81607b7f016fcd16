"""Between Python's values and the JSON of the bridge's calls on items."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import date
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

from ._bridge import Bridge
from ._errors import McptestError
from ._fields import Generated
from ._manifest import Item
from ._values import ItemChange, StoredItem


class Wire:
    """The calls for the account itself, or for one of its people."""

    def __init__(self, bridge: Callable[[], Bridge], person: str | None = None) -> None:
        self.bridge = bridge
        self._person = person

    def call(self, name: str, *args: object) -> Any:
        __tracebackhide__ = True
        try:
            answer = self.bridge().call("items", name=name, person=self._person, args=_encoded(args))
        except McptestError as error:
            raise McptestError(error.code, *map(_with_python_names, (error.message, error.hint))) from None
        return _decoded(answer.get("value"))


def camel(name: str) -> str:
    """`from_` is "from"."""
    return re.sub(r"_(.?)", lambda match: match[1].upper(), name)


def camel_keys(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {camel(str(key)): camel_keys(member) for key, member in value.items()}
    return [camel_keys(member) for member in value] if isinstance(value, list | tuple) else value


def without_none(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _with_python_names(message: str) -> str:
    def snake(names: re.Match[str]) -> str:
        words = re.sub(r"(?<=[a-z])[A-Z]", lambda letter: f"_{letter[0].lower()}", names[0])
        # Within a dict, "from" needs no underscore.
        return re.sub(r"(?<![.\w])from\b", "from_", words) if "add.mail" in message else words

    return re.sub(r"`[^`]*`|Write one of [\w, ]+", snake, message)


def _encoded(value: object, field: str | None = None) -> object:
    __tracebackhide__ = True
    match value:
        case None | str() | int():
            return value
        case float() if isfinite(value):
            return value
        case bytes() | bytearray() | memoryview():
            return {"$bytes": b64encode(value).decode()}
        case PathLike():
            return _encoded(Path(value).read_bytes())
        case date():
            return value.isoformat()
        case Generated():
            return {"bytes": _encoded(value.bytes), "expect": value.expect, "mediaType": value.media_type}
        case Item() | StoredItem() | ItemChange():
            uid = value.fields.get("uid") if isinstance(value, Item) else value.uid
            place = {"from": getattr(value, "from_", None), "url": getattr(value, "url", None)}
            return without_none({"kind": value.kind, "path": value.path, "id": value.id, "uid": uid, **place})
        case Mapping():
            return {str(key): _encoded(member, str(key)) for key, member in value.items()}
        case list() | tuple():
            return [_encoded(member, field) for member in value]
    name = "An argument" if field is None else f"`{field}`"
    what = value if isinstance(value, float) else f"a {type(value).__name__}"
    raise McptestError("usage", f"{name} is {what}.", "Give texts, numbers, bytes, dates, lists and dicts.")


def _decoded(value: Any) -> Any:
    if isinstance(value, dict):
        return b64decode(value["$bytes"]) if "$bytes" in value else {k: _decoded(v) for k, v in value.items()}
    return [_decoded(member) for member in value] if isinstance(value, list) else value
