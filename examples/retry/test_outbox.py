import pytest
from outbox import send
from pytest_mcptest import Account


@pytest.mark.mcptest_only("mail")
@pytest.mark.parametrize("command", ["MAIL", "DATA"])
def test_tries_again_and_sends_once(mcptest: Account, command: str) -> None:
    smtp = mcptest.connection.smtp
    mcptest.fault("smtp", method=command, status=451, times=2)

    send(smtp.host, smtp.port, smtp.user, smtp.password, to="bob@example.org", subject="Hello")

    assert [one.status for one in mcptest.requests() if one.method == command] == [451, 451, 250]
    assert len(mcptest.sent()) == 1
