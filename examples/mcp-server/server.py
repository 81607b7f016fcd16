"""The code under test: an MCP server for the files in oCIS. It knows nothing of mcptest.

Run it as `python server.py CONFIG_JSON`. It prints its URL.
"""

import json
import socket
import sys
from base64 import b64encode
from hmac import compare_digest
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import uvicorn
from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.auth import AccessToken, TokenVerifier
from fastmcp.server.dependencies import get_access_token

CONFIG = json.loads(Path(sys.argv[1]).read_text())


class ConfiguredClients(TokenVerifier):
    async def verify_token(self, token: str) -> AccessToken | None:
        for client in CONFIG["user_aliases"]:
            if compare_digest(token.encode(), CONFIG[client]["token"].encode()):
                return AccessToken(token=token, client_id=client, scopes=[])
        return None


mcp = FastMCP("files", auth=ConfiguredClients())


@mcp.tool
def read_file(path: str) -> str:
    """Gives the text of a file."""
    return _send("GET", path).decode()


@mcp.tool
def append_line(path: str, line: str) -> None:
    """Adds a line to the end of a text file."""
    _send("PUT", path, _send("GET", path) + f"{line}\n".encode())


def _send(method: str, path: str, body: bytes | None = None) -> bytes:
    """As the user whom the caller's client stands for."""
    caller = get_access_token()
    assert caller
    user = CONFIG["user_aliases"][caller.client_id]
    login = b64encode(f"{user}:{CONFIG['ocis_users'][user]}".encode()).decode()
    url = f"{CONFIG['ocis_url']}/remote.php/webdav/{quote(path)}"
    try:
        with urlopen(Request(url, body, {"Authorization": f"Basic {login}"}, method=method)) as response:
            return bytes(response.read())
    except HTTPError as error:
        raise ToolError(f"{method} {path} gave {error.code}") from None


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(mcp.http_app(), log_level="warning")).run([listener])
