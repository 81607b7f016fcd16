"""For each odd mail, a test of its bytes that is true while the oddity is there."""

import email
import re
from base64 import b64decode
from email.header import decode_header

import read_mail
from item import Item


def decodes(content: bytes, charset: str) -> bool:
    try:
        content.decode(charset)
    except (UnicodeDecodeError, LookupError):
        return False
    return True


def body(item: Item) -> bytes:
    return item.message.get_payload(decode=True)


def labelled(item: Item, label: str) -> bool:
    return item.message.get_content_charset() == label


def mislabelled(label: str, codec: str | None = None):
    return lambda item: (
        labelled(item, label) and not body(item).isascii() and not decodes(body(item), codec or label)
    )


def raw_legacy(label: str):
    return lambda item: labelled(item, label) and not decodes(item.raw, "utf-8")


def header(name: str, pattern: str):
    return lambda item: re.fullmatch(pattern, str(item.message[name]), re.DOTALL)


def splits_character(encoding: str):
    def probe(item: Item) -> bool:
        words = item.message["Subject"].split("\n")
        pieces = [decode_header(word.strip())[0][0] for word in words if f"?{encoding}?" in word]
        whole = decodes(b"".join(pieces), "utf-8")
        return len(pieces) == 2 and whole and not any(decodes(piece, "utf-8") for piece in pieces)

    return probe


def types(item: Item) -> list[str]:
    return [part.get_content_type() for part in item.message.walk()]


def plain_alternative(item: Item) -> list[bytes] | None:
    if types(item) != ["multipart/alternative", "text/plain", "text/html"]:
        return None
    return item.message.get_payload(0).get_payload(decode=True).strip().splitlines()


def attachments(item: Item) -> list[email.message.Message]:
    return item.message.get_payload()[1:] if item.message.is_multipart() else []


def share_name(item: Item) -> bool:
    parts = attachments(item)
    names, contents = {part.get_filename() for part in parts}, {part.get_payload() for part in parts}
    return (len(names), len(contents)) == (1, 3)


def delivered(item: Item) -> int:
    return int(item.file.name.split(".")[0])


def ordinary_beside_unknown_charsets(side: int):
    def probe(item: Item) -> bool:
        odd = [other for other in item.neighbours() if "unknown" in other.message.get_content_charset("")]
        beside = odd and all((delivered(item) - delivered(other)) * side > 0 for other in odd)
        return beside and labelled(item, "utf-8") and decodes(item.raw, "utf-8")

    return probe


def lacks_message_id(item: Item) -> bool:
    nameless = [other.message for other in item.neighbours() if "Message-ID" not in other.message]
    alike = [
        other for other in nameless if all(other[name] == item.message[name] for name in ("From", "Date"))
    ]
    return "Message-ID" not in item.message and len(alike) == 2


def in_folder(name: str):
    return lambda item: item.file.parents[1].name == name


def is_maildir_by_level(item: Item) -> list[bool]:
    """For each directory from the account's down to the message's folder."""
    levels = item.file.parents[1 : item.path.count("/")]
    return [all((level / name).is_dir() for name in ("cur", "new", "tmp")) for level in reversed(levels)]


def is_attached(item: Item) -> bool:
    mails = [other for other in item.account.values() if other.kind == "mail"]
    messages = [
        email.message_from_bytes(mail.raw, policy=read_mail.AS_WRITTEN) for mail in mails if attachments(mail)
    ]
    found = [each for m in messages for each in [*read_mail.attached(m), *read_mail.unwrapped(m)]]
    return item.raw in [content for _, _, content in found]


TWINS = "offer terms minutes rota morning-photo noon-photo evening-photo inner-message parts-list winmail"

PROBES = {
    "mail-before-unknown-charset": ordinary_beside_unknown_charsets(-1),
    "mail-after-unknown-charset": ordinary_beside_unknown_charsets(+1),
    "unknown-charset-label": mislabelled("x-unknown"),
    "unknown-8bit-label": mislabelled("unknown-8bit"),
    "charset-narrower-than-bytes": lambda item: (
        labelled(item, "iso-8859-1") and b"=92" in item.raw and {0x85, 0x92} <= set(body(item))
    ),
    "gb2312-label-on-gbk": mislabelled("gb2312"),
    "korean-label-on-cp949": mislabelled("ks_c_5601-1987", "euc-kr"),
    "ascii-label-on-utf8": mislabelled("us-ascii"),
    "legacy-8bit-body": raw_legacy("iso-8859-15"),
    "koi8-body": raw_legacy("koi8-r"),
    "iso-2022-jp-body": lambda item: (
        labelled(item, "iso-2022-jp") and item.raw.isascii() and b"\x1b$B" in item.raw
    ),
    "encoded-word-splits-character": splits_character("Q"),
    "encoded-word-splits-emoji": splits_character("B"),
    "encoded-words-in-two-charsets": lambda item: (
        [charset for _, charset in decode_header(item.message["Subject"])] == [None, "iso-8859-1", "utf-8"]
    ),
    "unencoded-utf8-subject": lambda item: re.search(rb"\nSubject: [^=\n]*[\x80-\xff]", item.raw),
    "display-name-with-comma": header("To", r'"\w+, \w+" <.+>,\s+=\?UTF-8\?Q\?\S+=2C\S+\?= <.+>'),
    "display-name-with-quotes": header("To", r'".*\\".*;.*@.*" <.+>'),
    "empty-group-recipient": header("To", "undisclosed-recipients:;"),
    "named-group-recipient": header("To", r"\w+: \S+@\S+, \S+@\S+;"),
    "date-header-missing": lambda item: (
        "Date" not in item.message and {"Date" in other.message for other in item.neighbours()} == {True}
    ),
    "date-header-nonstandard": header("Date", r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d \d{4}"),
    "date-header-zone-name": header("Date", r".+:\d\d CET"),
    "utf7-body": lambda item: labelled(item, "unicode-1-1-utf-7") and b"+AOQ-" in item.raw,
    "attachment-in-related": lambda item: (
        types(item) == ["multipart/related", "text/plain", "application/pdf"]
        and "Content-ID" in attachments(item)[0]
    ),
    "date-header-iso": header("Date", r"\d{4}-\d\d-\d\dT[\d:]{8}Z"),
    "date-header-obsolete": header("Date", r"\d\d \w{3} \d\d \d\d:\d\d EST"),
    "date-header-with-comment": header("Date", r".+\n .+ \+0530 \(.+\)"),
    "message-id-missing": lacks_message_id,
    "message-id-missing-second": lacks_message_id,
    "message-id-missing-third": lacks_message_id,
    "html-only-body": lambda item: types(item) == ["text/html"] and "In-Reply-To" in item.message,
    "stub-plain-alternative": lambda item: len(plain_alternative(item) or []) == 1,
    "empty-plain-alternative": lambda item: plain_alternative(item) == [],
    "huge-html-body": lambda item: types(item) == ["text/html"] and 190_000 < len(body(item)) < 220_000,
    "attachment-not-marked-attachment": lambda item: (
        [(part.get_content_disposition(), bool(part.get_param("name"))) for part in attachments(item)]
        == [("inline", False), (None, True)]
    ),
    "attached-message": lambda item: "message/rfc822" in types(item),
    "attachment-name-continued": lambda item: re.search(
        rb"filename\*0\*=UTF-8''[^.;]*%C3[^.;]*;\s+filename\*1\*=[^']+\.pdf\n", item.raw
    ),
    "attachment-name-encoded-word": lambda item: re.search(rb'filename="=\?UTF-8\?B\?\S+\?="', item.raw),
    "attachments-share-name": share_name,
    "tnef-wrapped-attachment": lambda item: (
        [
            (part.get_filename(), part.get_content_type(), b64decode(part.get_payload())[:4])
            for part in attachments(item)
        ]
        == [("winmail.dat", "application/ms-tnef", bytes.fromhex("789f3e22"))]
    ),
    **{f"attached-{twin}": is_attached for twin in TWINS.split()},
    "folder-name-modified-utf7": in_folder("Entw&APw-rfe"),
    "folder-name-with-ampersand": in_folder("Haus &- Hof"),
    "folder-name-in-chinese": in_folder("&U,BTFw-"),
    "nested-maildir-folders": lambda item: is_maildir_by_level(item) == [False, False, True],
    "maildir-folder-with-child": lambda item: (
        is_maildir_by_level(item) == [False, True] and any(item.file.parents[1].glob("*/cur"))
    ),
    "maildir-folder-inside-folder": lambda item: is_maildir_by_level(item) == [False, True, True],
    "maildir-keyword-flags": lambda item: re.search(r":2,[A-Z]+[a-z]{14,}$", item.file.name),
}
