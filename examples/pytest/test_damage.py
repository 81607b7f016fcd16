"""Every test finds the account whole, and leaves all four backends damaged."""

import pytest
from clients import joplin, ocis, radicale
from pytest_mcptest import Account, Item


@pytest.mark.mcptest_items(kind="file", type="pdf")
def test_finds_the_account_whole_and_damages_it(mcptest: Account, mcptest_item: Item) -> None:
    event, note, mail = map(mcptest.manifest.get, ["weekly-event", "plain-note", "welcome-mail"])
    mail_file = mcptest.connection.mail.root / mail.path

    assert mcptest.verify(deep=True).changes == ()
    assert ocis(mcptest, "GET", mcptest_item.path) == mcptest_item.file.read_bytes()
    assert event.fields["uid"] in radicale(mcptest, "GET", event.path).decode()
    assert joplin(mcptest, "GET", note.fields["uid"])["body"] == note.expect["body"]
    assert mail_file.read_bytes() == mail.file.read_bytes()

    ocis(mcptest, "DELETE", "testdata/documents")
    radicale(mcptest, "DELETE", event.path)
    joplin(mcptest, "PUT", note.fields["uid"], {"body": "Overwritten"})
    mail_file.unlink()

    assert {change.target for change in mcptest.verify().changes} == {"ocis", "radicale", "joplin", "mail"}
