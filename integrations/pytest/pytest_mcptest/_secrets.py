"""Keeps passwords and tokens out of reprs and out of pytest's reports."""

import re
from base64 import b64encode
from dataclasses import is_dataclass
from typing import Any
from urllib.parse import quote

HIDDEN = "<secret>"
_SECRET_KEY = re.compile(r"(^|_)(password|token)$", re.IGNORECASE)


class Secret(str):
    """A string in every use but `repr`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return HIDDEN


def mark_secrets(fields: dict[str, Any]) -> dict[str, Any]:
    """An `object_hook` for the JSON parser, so that no plain copy of a secret is passed around."""
    return {key: Secret(value) if _SECRET_KEY.search(key) else value for key, value in fields.items()}


class Redactor:
    """Finds secrets that have become part of other text, such as a URL among a frame's arguments."""

    def __init__(self) -> None:
        self._spellings: set[str] = set()

    def learn(self, user: str, variables: dict[str, str]) -> None:
        for value in variables.values():
            if value and isinstance(value, Secret):
                basic_login = b64encode(f"{user}:{value}".encode()).decode()
                self._spellings |= {value, Secret(quote(value, safe="")), Secret(basic_login)}

    def redact(self, part: Any) -> Any:
        """Takes any part of a report. pytest's tracebacks are trees of dataclasses, edited here in place."""
        if not self._spellings:
            return part
        if isinstance(part, str):
            for spelling in self._spellings:
                part = part.replace(spelling, HIDDEN)
        elif type(part) in (list, tuple):
            return type(part)(self.redact(child) for child in part)
        elif is_dataclass(part) and hasattr(part, "__dict__"):
            vars(part).update({name: self.redact(child) for name, child in vars(part).items()})
        return part
