"""What the calls on the fault proxy give."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal

from ._wire import camel

ProxiedBackend = Literal["radicale", "ocis", "joplin", "imap", "smtp"]


@dataclass(frozen=True)
class Fault:
    """A fault as it was set."""

    backend: ProxiedBackend
    hits: int
    """How many requests it had hit when it was listed."""
    method: str | None = None
    path: str | None = None
    times: int | None = None
    status: int | None = None
    retry_after: int | None = None
    delay: int | None = None
    hang: bool = False
    drop: bool = False
    truncate: int | None = None
    lose_reply: bool = False


@dataclass(frozen=True)
class LoggedRequest:
    """A client's request, or its IMAP or SMTP command."""

    backend: ProxiedBackend
    method: str
    path: str
    """As it was sent, without the query. Empty for IMAP and SMTP."""
    status: int | str | None
    """What the client got: a code, or IMAP's "OK", "NO" or "BAD". None where it has got none."""
    bytes: int
    """The size of the request's body and the answer's together."""
    started_at: int
    """In milliseconds since 1970."""
    duration_ms: float
    fault: Literal["status", "delay", "hang", "drop", "truncate", "lose-reply"] | None


class RequestLog(list[LoggedRequest]):
    """The oldest first."""

    omitted: int
    """How many earlier requests the log had no room for."""

    def __init__(self, requests: Iterable[dict[str, Any]], omitted: int) -> None:
        super().__init__(LoggedRequest(**_arguments(LoggedRequest, entry)) for entry in requests)
        self.omitted = omitted


def active_fault(entry: dict[str, Any]) -> Fault:
    return Fault(**_arguments(Fault, entry))


def _arguments(kind: type[Fault | LoggedRequest], entry: dict[str, Any]) -> dict[str, Any]:
    return {field.name: entry[camel(field.name)] for field in fields(kind) if camel(field.name) in entry}
