"""`Account.prove`. The bridge plants the item and judges the result, and the test's function reads between."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from ._bridge import Bridge
from ._errors import McptestError

Kind = Literal["event", "task", "contact", "file", "note", "mail"]


@dataclass(frozen=True)
class Planted:
    """Where `prove` has put its item. None of these holds the word that the result has to show."""

    query: str
    id: str
    path: str
    folder: str
    start: str
    end: str


class Prover:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._unawaited: set[Planted] = set()

    def prove(self, kind: Kind, read: Callable[..., object]) -> Awaitable[None] | None:
        __tracebackhide__ = True
        takes_item = _takes_item(read)
        planted = Planted(**self._bridge.call("plant", kind=kind))
        try:
            result = read(planted) if takes_item else read()
        except BaseException:
            self._give_up(planted)
            raise
        if not inspect.isawaitable(result):
            self._judge(planted, result)
            return None
        self._unawaited.add(planted)
        judging = self._judge_later(planted, result)
        if _is_in_loop():
            return judging
        asyncio.run(judging)
        return None

    def require_awaited(self) -> None:
        __tracebackhide__ = True
        if self._unawaited:
            raise McptestError(
                "usage", "A proof was not awaited, so it has proved nothing.", "Await `prove`."
            )

    async def _judge_later(self, planted: Planted, reading: Awaitable[object]) -> None:
        __tracebackhide__ = True
        self._unawaited.remove(planted)
        try:
            result = await reading
        except BaseException:
            self._give_up(planted)
            raise
        self._judge(planted, result)

    def _judge(self, planted: Planted, result: object) -> None:
        __tracebackhide__ = True
        try:
            # With nothing between them, since a stream's chunks may part the word.
            text = "".join(_texts_of(result))
        except BaseException:
            self._give_up(planted)
            raise
        self._bridge.call("judge", id=planted.id, text=text)

    def _give_up(self, planted: Planted) -> None:
        with suppress(McptestError):
            self._bridge.call("judge", id=planted.id)


def _takes_item(read: Callable[..., object]) -> bool:
    """A parameter with a default, such as the `limit` of a client's own method, is not meant for the item."""
    return any(
        one.default is one.empty and one.kind not in (one.KEYWORD_ONLY, one.VAR_KEYWORD)
        for one in inspect.signature(read).parameters.values()
    )


def _is_in_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _texts_of(result: Any) -> Iterator[str]:
    """Only the result itself is read to its end. An attribute of it may be a socket, which has none."""
    if isinstance(result, Iterator):
        return _texts_in(list(result), {})
    # A response of requests or httpx has its body in a property.
    return _texts_in([result, getattr(result, "text", None)], {})


def _texts_in(value: Any, seen: dict[int, object]) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, bytes | bytearray):
        yield value.decode(errors="replace")
    elif id(value) not in seen and not inspect.ismodule(value) and not callable(value):
        # The value is kept, or another could get its id.
        seen[id(value)] = value
        for part in _parts_of(value):
            yield from _texts_in(part, seen)


def _parts_of(value: Any) -> Iterable[object]:
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, list | tuple | set | frozenset):
        return value
    return [repr(value), *getattr(value, "__dict__", {}).values()]
