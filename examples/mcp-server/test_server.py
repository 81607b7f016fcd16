import asyncio
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from fastmcp import Client
from fastmcp.exceptions import ToolError
from pytest_mcptest import Account, open_account

pytestmark = [pytest.mark.mcptest_with_items(), pytest.mark.mcptest_only("ocis")]
Call = Callable[..., object]


@pytest.fixture(scope="session")
def server_url() -> Iterator[str]:
    # This makes the worker's account, which has to be in config.json before the server reads it.
    connection = open_account(only=["ocis"]).connection
    command = [sys.executable, str(Path(__file__).with_name("server.py")), str(connection.server_config)]
    # A real oCIS has a certificate of its own.
    trust = {"SSL_CERT_FILE": str(connection.ocis.ca_file)} if connection.ocis.ca_file else {}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | trust) as server:
        assert server.stdout
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def call(mcptest: Account, server_url: str) -> Call:
    async def call_tool(tool: str, **arguments: str) -> object:
        async with Client(server_url, auth=mcptest.connection.client.token) as client:
            return (await client.call_tool(tool, arguments)).data

    # No test writes unless the server shows that it reaches this worker's account.
    mcptest.prove("file", lambda planted: call_tool("read_file", path=planted.path))
    return lambda tool, **arguments: asyncio.run(call_tool(tool, **arguments))


def test_appends_a_line(mcptest: Account, call: Call) -> None:
    file = mcptest.add.file("Lists/shopping.txt", "Milk\n")
    call("append_line", path=file.path, line="Bread")
    mcptest.assert_changed_only({"item": file, "fields": {"text": {"after": "Milk\nBread\n"}}})


def test_does_not_bring_a_deleted_file_back(mcptest: Account, call: Call) -> None:
    file = mcptest.add.file()
    mcptest.remove(file)
    with pytest.raises(ToolError, match="404"):
        call("append_line", path=file.path, line="Bread")
    mcptest.assert_changed_only()
