import pytest
from pytest_mcptest import Account


@pytest.fixture
def calendar(mcptest: Account) -> Account:
    mcptest.prove("event", lambda planted: mcptest.fetch("radicale", planted.path))
    return mcptest


def test_deletes_an_event(calendar: Account) -> None:
    calendar.fetch("radicale", calendar.url_of("timed-event"), method="DELETE")
    calendar.assert_changed_only({"id": "timed-event", "action": "deleted"})
