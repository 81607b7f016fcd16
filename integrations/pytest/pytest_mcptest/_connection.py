"""How to reach the account: the fields of `mcptest env --json`, in snake case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._errors import McptestError


@dataclass(frozen=True)
class Radicale:
    url: str
    password: str
    calendar_url: str
    calendar_path: str
    addressbook_url: str
    addressbook_path: str


@dataclass(frozen=True)
class Ocis:
    url: str
    webdav_url: str
    password: str
    ca_file: Path | None
    stand_in: bool


@dataclass(frozen=True)
class Joplin:
    url: str
    token: str


@dataclass(frozen=True)
class Mail:
    root: Path


@dataclass(frozen=True)
class Smtp:
    host: str
    port: int
    """It offers STARTTLS, and also takes a login without it."""
    tls_port: int
    ca_file: Path
    user: str
    password: str


@dataclass(frozen=True)
class Imap(Smtp):
    users: Mapping[str, str] = field(hash=False)
    """The login of each mail account."""


@dataclass(frozen=True)
class Client:
    """The OAuth client that the servers under test take for this account."""

    id: str
    token: str


class Connection:
    """Reading a backend that is off raises `McptestError`."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields
        self.user: str = fields["user"]
        self.email: str = fields["email"]
        self.manifest = Path(fields["manifest"])
        self.credentials = Path(fields["credentials"])
        self.server_config = _optional_path(fields["serverConfig"])

    def __repr__(self) -> str:
        return f"<Connection of {self.user}>"

    @property
    def radicale(self) -> Radicale:
        fields = self._backend("radicale")
        return Radicale(
            url=fields["url"],
            password=fields["password"],
            calendar_url=fields["calendarUrl"],
            calendar_path=fields["calendarPath"],
            addressbook_url=fields["addressbookUrl"],
            addressbook_path=fields["addressbookPath"],
        )

    @property
    def ocis(self) -> Ocis:
        fields = self._backend("ocis")
        return Ocis(
            url=fields["url"],
            webdav_url=fields["webdavUrl"],
            password=fields["password"],
            ca_file=_optional_path(fields["caFile"]),
            stand_in=fields["standIn"],
        )

    @property
    def joplin(self) -> Joplin:
        fields = self._backend("joplin")
        return Joplin(url=fields["url"], token=fields["token"])

    @property
    def mail(self) -> Mail:
        return Mail(root=Path(self._backend("mail")["root"]))

    @property
    def imap(self) -> Imap:
        fields = self._backend("imap")
        return Imap(**_mail_server(fields), users=fields["users"])

    @property
    def smtp(self) -> Smtp:
        return Smtp(**_mail_server(self._backend("smtp")))

    @property
    def client(self) -> Client:
        return Client(**self._backend("client", "server-config"))

    def _backend(self, name: str, backend: str | None = None) -> Any:
        __tracebackhide__ = True
        if name not in self._fields:
            hint = "Turn it on in the config, and run `mcptest recreate`."
            raise McptestError("usage", f"The account has no {backend or name} backend.", hint)
        return self._fields[name]


def _mail_server(fields: dict[str, Any]) -> dict[str, Any]:
    renamed = {"tls_port": fields["tlsPort"], "ca_file": Path(fields["caFile"])}
    return {name: fields[name] for name in ("host", "port", "user", "password")} | renamed


def _optional_path(path: str | None) -> Path | None:
    return None if path is None else Path(path)
