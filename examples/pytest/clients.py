"""Stands in for the code under test: the least that it takes to talk to each backend."""

import json
from base64 import b64encode
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen

from pytest_mcptest import Account


def ocis(account: Account, method: str, path: str, body: bytes | None = None) -> bytes:
    server = account.connection.ocis
    return _send(method, server.webdav_url + quote(path), body, f"{account.user}:{server.password}")


def radicale(account: Account, method: str, path: str) -> bytes:
    server = account.connection.radicale
    url = f"{server.url}/{account.user}/{quote(path)}"
    return _send(method, url, None, f"{account.user}:{server.password}")


def joplin(account: Account, method: str, note_id: str, fields: dict[str, str] | None = None) -> Any:
    server = account.connection.joplin
    url = f"{server.url}/notes/{note_id}?fields=body&token={server.token}"
    return json.loads(_send(method, url, json.dumps(fields).encode() if fields else None, None))


def _send(method: str, url: str, body: bytes | None, login: str | None) -> bytes:
    headers = {"Authorization": f"Basic {b64encode(login.encode()).decode()}"} if login else {}
    with urlopen(Request(url, body, headers, method=method)) as response:
        content: bytes = response.read()
    return content
