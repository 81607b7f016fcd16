"""Every test finds the account whole, and leaves all four backends damaged."""

import pytest
from pytest_mcptest import Account, Item


@pytest.mark.mcptest_items(kind="file", type="pdf")
def test_finds_the_account_whole_and_damages_it(mcptest: Account, mcptest_item: Item) -> None:
    event, note, mail = map(mcptest.manifest.get, ["weekly-event", "plain-note", "welcome-mail"])
    mail_file = mcptest.connection.mail.root / mail.path

    assert mcptest.verify(deep=True).changes == ()
    assert mcptest.fetch("ocis", mcptest_item.path).content == mcptest_item.file.read_bytes()
    assert event.fields["uid"] in mcptest.fetch("radicale", event.path).text
    assert (
        mcptest.fetch("joplin", f"{mcptest.url_of(note)}?fields=body").json()["body"] == note.expect["body"]
    )
    assert mail_file.read_bytes() == mail.file.read_bytes()

    mcptest.fetch("ocis", "testdata/documents", method="DELETE")
    mcptest.fetch("radicale", event.path, method="DELETE")
    mcptest.fetch("joplin", mcptest.url_of(note), method="PUT", json={"body": "Overwritten"})
    mail_file.unlink()

    assert {change.target for change in mcptest.verify().changes} == {"ocis", "radicale", "joplin", "mail"}
