"""Keeps passwords and tokens out of reprs and out of pytest's reports."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import is_dataclass
from typing import Any
from urllib.parse import quote
from warnings import WarningMessage

import pytest

HIDDEN = "<secret>"
_SECRET_KEY = re.compile(r"(^|_)(password|token)$", re.IGNORECASE)
# An adopted account's password may be "test", and blanking that everywhere would garble a traceback.
_SHORTEST_BLANKED = 8
# pytest cuts long values anywhere, so a piece of a secret counts too.
_PIECE = 10
# Any secret that mcptest has made: another worker's, or one that is shown before the first turn.
_GENERATED = re.compile(r"Mt1-[0-9a-f]{6,}")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Secret(str):
    """A string in every use but `repr`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return HIDDEN


def mark_secrets(fields: dict[str, Any]) -> dict[str, Any]:
    """An `object_hook` for the JSON parser, so that no plain copy of a secret is passed around."""
    return {
        key: Secret(value) if isinstance(value, str) and _SECRET_KEY.search(key) else value
        for key, value in fields.items()
    }


class Redactor:
    """Finds secrets that have become part of other text, such as a URL among a frame's arguments."""

    def __init__(self) -> None:
        self._pieces: set[str] = set()

    def learn(self, user: str, secrets: Iterable[str]) -> None:
        for secret in secrets:
            logins = [f"{user}:{secret}".encode()]
            if len(secret) >= _SHORTEST_BLANKED:
                # In the Basic login of one of the account's people, it begins at another of base64's offsets.
                logins += [secret.encode()[skipped:] for skipped in range(3)]
            for text in (secret, quote(secret, safe=""), *(b64encode(login).decode() for login in logins)):
                if len(text) >= _SHORTEST_BLANKED:
                    starts = range(max(1, len(text) - _PIECE + 1))
                    self._pieces |= {Secret(text[start : start + _PIECE]) for start in starts}

    def redact(self, part: Any) -> Any:
        """Takes any part of a report. pytest's tracebacks are trees of dataclasses, edited here in place."""
        if isinstance(part, str):
            return self._blank(part)
        if type(part) in (list, tuple):
            return type(part)(self.redact(child) for child in part)
        if is_dataclass(part) and hasattr(part, "__dict__"):
            vars(part).update({name: self.redact(child) for name, child in vars(part).items()})
        return part

    @pytest.hookimpl(tryfirst=True)
    def pytest_warning_recorded(self, warning_message: WarningMessage) -> None:
        text = str(warning_message.message)
        if (blanked := self._blank(text)) != text:
            warning_message.message = blanked

    def _blank(self, text: str) -> str:
        # A diff's colours may lie within a secret.
        plain = _COLOUR.sub("", text)
        spans = [found.span() for found in _GENERATED.finditer(plain)]
        for length in {len(piece) for piece in self._pieces}:
            spans += [
                (at, at + length) for at in range(len(plain)) if plain[at : at + length] in self._pieces
            ]
        if not spans:
            return text
        parts: list[str] = []
        done = 0
        for start, end in sorted(spans):
            if start > done or not parts:
                parts += [plain[done:start], HIDDEN]
            done = max(done, end)
        return "".join(parts) + plain[done:]
