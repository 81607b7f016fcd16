"""Keeps passwords and tokens out of reprs and out of pytest's reports."""

import re
from base64 import b64encode
from dataclasses import is_dataclass
from typing import Any
from urllib.parse import quote

HIDDEN = "<secret>"
_SECRET_KEY = re.compile(r"(^|_)(password|token)$", re.IGNORECASE)
# An adopted account's password may be "test", and blanking that everywhere would garble a traceback.
_SHORTEST_BLANKED = 8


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
            if isinstance(value, Secret):
                basic_login = b64encode(f"{user}:{value}".encode()).decode()
                spellings = (value, quote(value, safe=""), basic_login)
                self._spellings |= {Secret(text) for text in spellings if len(text) >= _SHORTEST_BLANKED}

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
