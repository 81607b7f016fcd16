"""A pytest plugin that notes who has which account when. journal.mjs does the same for Vitest."""

import os
from collections.abc import Iterator

import pytest
from pytest_mcptest import Account


@pytest.fixture(autouse=True)
def journal(mcptest: Account) -> Iterator[None]:
    def note(event: str) -> None:
        with open(os.environ["JOURNAL"], "a") as file:
            file.write(f"{event} {os.environ.get('PYTEST_XDIST_WORKER')} {mcptest.user}\n")

    note("enter")
    yield
    note("leave")
