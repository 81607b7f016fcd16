"""What the `mcptest` fixture gives a test."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, overload

from ._bridge import Bridge
from ._connection import Connection
from ._faults import Fault, ProxiedBackend, RequestLog, active_fault
from ._items import ItemAccess, Person
from ._manifest import Manifest
from ._proof import Kind, Prover
from ._values import SentMail, sent_mail
from ._wire import Wire, camel_keys, without_none


@dataclass(frozen=True)
class Change:
    target: str
    action: Literal["create", "update", "delete"]
    item: str


@dataclass(frozen=True)
class Report:
    """What a reset did, or what `verify` found that one would do. It is true if it is `ok`."""

    ok: bool
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.ok


class Account(ItemAccess):
    """The test account. As the `mcptest` fixture, no other test can use it until this one ends."""

    manifest: Manifest

    def __init__(self, bridge: Callable[[], Bridge], prover: Prover, state: dict[str, Any]) -> None:
        super().__init__(Wire(bridge))
        self._prover = prover
        self._bridge = bridge
        self._update(state)

    def __repr__(self) -> str:
        return f"<Account {self.user}>"

    def person(self, name: str) -> Person:
        """One of the config's `people`, who can share with this account and invite it."""
        __tracebackhide__ = True
        return Person(name, Wire(self._bridge, name))

    def sent(self) -> list[SentMail]:
        """What clients have sent over SMTP since the last reset, oldest first."""
        __tracebackhide__ = True
        return [sent_mail(entry) for entry in self._wire.call("sent")]

    def fault(
        self,
        backend: ProxiedBackend,
        *,
        method: str | None = None,
        path: str | None = None,
        times: int | None = None,
        status: int | None = None,
        retry_after: int | None = None,
        delay: int | None = None,
        hang: bool = False,
        drop: bool = False,
        truncate: int | None = None,
        lose_reply: bool = False,
    ) -> Fault:
        """Makes the requests that match `method` and `path` go wrong, so many `times` or until the test ends.

        Give one of `status` (with `retry_after` in seconds), `delay` (in milliseconds), `hang`, `drop`,
        `truncate` (in bytes) and `lose_reply`. Of several faults that match, the oldest applies.
        """
        __tracebackhide__ = True
        match = {"backend": backend, "method": method, "path": path, "times": times}
        answer = {"status": status, "retry_after": retry_after, "delay": delay, "truncate": truncate}
        connection = {"hang": hang, "drop": drop, "lose_reply": lose_reply}
        return active_fault(self._wire.call("fault", camel_keys(without_none(match | answer | connection))))

    def faults(self) -> list[Fault]:
        """The faults, also those that are used up."""
        __tracebackhide__ = True
        return [active_fault(entry) for entry in self._wire.call("faults")]

    def clear_faults(self) -> None:
        """Removes all faults, and closes the connections that hang. The log stays."""
        __tracebackhide__ = True
        self._wire.call("clearFaults")

    def requests(self) -> RequestLog:
        """What clients have sent since the last reset. mcptest's own requests are not in it."""
        __tracebackhide__ = True
        return RequestLog(**self._wire.call("requests"))

    def reset(self, *, deep: bool = False) -> Report:
        """Puts the data back to the seeded state. The fixture has done so before the test."""
        __tracebackhide__ = True
        result = self._bridge().call("reset", deep=deep)
        self._update(result)
        return _report(result["report"])

    def verify(self, *, deep: bool = False) -> Report:
        """Lists what a reset would change. Differences give a false report, not an error."""
        __tracebackhide__ = True
        return _report(self._bridge().call("verify", deep=deep)["report"])

    @overload
    def prove(self, kind: Kind, read: Callable[..., Awaitable[object]]) -> Any: ...
    @overload
    def prove(self, kind: Kind, read: Callable[..., object]) -> None: ...
    def prove(self, kind: Kind, read: Callable[..., object]) -> Awaitable[None] | None:
        """Plants a random item, calls `read`, and raises unless the result shows the item.

        `read` gets a `Planted`, if it takes an argument. It may be async: then await this call in an async
        test, while in a plain test it gets a loop of its own.
        """
        __tracebackhide__ = True
        return self._prover.prove(kind, read)

    def _update(self, state: dict[str, Any]) -> None:
        self.connection = Connection(state["connection"])
        self.manifest = load_manifest(**state["manifest"])


@lru_cache(maxsize=1)
def load_manifest(path: str, checksum: str) -> Manifest:
    """The checksum serves only as the cache's key."""
    return Manifest(Path(path))


def _report(fields: dict[str, Any]) -> Report:
    changes = tuple(Change(one["target"], one["action"], one["item"]) for one in fields["changes"])
    return Report(fields["ok"], changes, tuple(fields["warnings"]))
