"""What a careful mail reader makes of a message."""

import email
import email.policy
import mailbox
import re
from collections.abc import Iterator
from datetime import datetime
from email.message import EmailMessage
from html.parser import HTMLParser

from item import Item, moment, present
from tnefparse import TNEF

# Senders use each of these labels for the wider charset.
SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gbk", "ks_c_5601-1987": "cp949", "us-ascii": "utf-8"}
FLAGS = {"D": "draft", "F": "flagged", "P": "passed", "R": "replied", "S": "seen", "T": "trashed"}
AS_WRITTEN = email.policy.default.clone(refold_source="none")


class VisibleText(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.words: list[str] = []
        self.feed(html)

    def handle_data(self, data: str) -> None:
        self.words += data.split()


def decoded(part: EmailMessage | None) -> str:
    if part is None:
        return ""
    label, content = part.get_content_charset(), part.get_payload(decode=True)
    try:
        return content.decode(SUPERSETS.get(label, label))
    except LookupError:
        return content.decode("ascii", "replace")


def mailboxes(header) -> list[dict]:
    return [{"name": a.display_name, "address": a.addr_spec} for a in (header.addresses if header else [])]


def dates(item: Item, message: EmailMessage) -> dict:
    if "Date" not in message:
        return {}
    parsed = message["Date"].datetime
    if parsed and parsed.tzinfo:
        return {"date": moment(parsed)}
    return {"statedDay": (parsed or datetime.fromisoformat(item.message["Date"])).date().isoformat()}


def attached(message: EmailMessage) -> Iterator[tuple[str, str, bytes]]:
    for part in message.iter_attachments():
        is_message = part.get_content_type() == "message/rfc822"
        content = part.get_content().as_bytes() if is_message else part.get_payload(decode=True)
        yield part.get_filename(), part.get_content_type(), content


def unwrapped(message: EmailMessage) -> list[tuple[str, str, bytes]]:
    wrappers = [TNEF(content) for _, kind, content in attached(message) if kind == "application/ms-tnef"]
    return [(inner.name, "text/plain", inner.data) for wrapper in wrappers for inner in wrapper.attachments]


def folder_name(on_disk: str) -> str:
    def decode(run: re.Match) -> str:
        return f"+{run[1].replace(',', '/')}-".encode().decode("utf-7") if run[1] else "&"

    return re.sub(r"&([^-]*)-", decode, on_disk)


def filing(item: Item) -> dict:
    folder = item.file.parent.parent
    letters = mailbox.Maildir(folder, create=False)[item.file.name.split(":")[0]].get_flags()
    names = folder / "dovecot-keywords"
    keywords = dict(line.split() for line in names.read_text().splitlines()) if names.exists() else {}
    return {
        "folder": folder_name("/".join(item.path.split("/")[1:-2])),
        "flags": [FLAGS[letter] for letter in letters if letter.isupper()],
        "keywords": [keywords[str(ord(letter) - ord("a"))] for letter in letters if letter.islower()],
    }


def mail(item: Item) -> dict:
    message = email.message_from_bytes(item.raw, policy=AS_WRITTEN)
    plain = " ".join(decoded(message.get_body(("plain",))).split())
    html = " ".join(VisibleText(decoded(message.get_body(("html",)))).words)
    return present(
        type="mail",
        subject=message["Subject"],
        to=mailboxes(message["To"]),
        cc=mailboxes(message["Cc"]),
        messageId=message["Message-ID"],
        inReplyTo=message["In-Reply-To"],
        text=[html or plain],
        html=bool(html),
        htmlOnly=html not in plain or None,
        attachments=[item.attachment(*each) for each in attached(message)],
        unwrapped=[item.attachment(*each) for each in unwrapped(message)] or None,
        **{"from": mailboxes(message["From"])[0]},
        **dates(item, message),
        **(filing(item) if item.kind == "mail" else {}),
    )
