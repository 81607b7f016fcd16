"""Prints what Python's imaplib finds in each account. It takes `mcptest env --json` on its standard input."""

import hashlib
import imaplib
import json
import re
import ssl
import sys
import time

imap = json.load(sys.stdin)["imap"]
context = ssl.create_default_context(cafile=imap["caFile"])
context.verify_flags |= ssl.VERIFY_X509_STRICT


def connect(way):
    if way == "tls":
        return imaplib.IMAP4_SSL("localhost", imap["tlsPort"], ssl_context=context)
    client = imaplib.IMAP4(imap["host"], imap["port"])
    if way == "starttls":
        client.starttls(context)
    return client


def mails_in(client, name):
    status, [count] = client.select(name)
    assert status == "OK", count
    if count == b"0":
        return
    for part in client.uid("FETCH", "1:*", "(FLAGS INTERNALDATE RFC822.SIZE BODY.PEEK[])")[1]:
        if isinstance(part, tuple):
            head, body = part
            yield {
                "uid": int(re.search(rb"UID (\d+)", head)[1]),
                "size": int(re.search(rb"RFC822.SIZE (\d+)", head)[1]),
                "flags": sorted(flag.decode() for flag in imaplib.ParseFlags(head)),
                "arrived": int(time.mktime(imaplib.Internaldate2tuple(head))),
                "sha256": hashlib.sha256(body).hexdigest(),
            }


found = {}
for account, login in imap["users"].items():
    with connect(sys.argv[1]) as client:
        client.login(login, imap["password"])
        for line in client.list()[1]:
            flags, name = re.fullmatch(r'\((.*)\) "/" (.*)', line.decode()).groups()
            if "\\Noselect" not in flags:
                path = account + "/" + name.strip('"')
                found[path] = {"flags": flags.split(), "mails": list(mails_in(client, name))}
json.dump(found, sys.stdout)
