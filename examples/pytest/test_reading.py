import pytest
from pytest_mcptest import Account, Item


@pytest.mark.mcptest_read_only
@pytest.mark.mcptest_items(type="text", path="testdata/text/*")
def test_reads_text(mcptest: Account, mcptest_item: Item) -> None:
    assert mcptest.fetch("ocis", mcptest_item.path).content.decode() == mcptest_item.expect["text"]
