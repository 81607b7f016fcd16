import pytest
from clients import radicale
from pytest_mcptest import Account


@pytest.fixture
def calendar(mcptest: Account) -> Account:
    mcptest.prove("event", lambda planted: radicale(mcptest, "GET", planted.path))
    return mcptest


def test_deletes_an_event(calendar: Account) -> None:
    radicale(calendar, "DELETE", calendar.manifest.get("timed-event").path)
    assert len(calendar.verify().changes) == 1
