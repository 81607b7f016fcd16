"""Probes and reads odd mails, events, tasks and cards with libraries that did not write them.

Reads a list of accounts as JSON from stdin, and prints for each what it found, by item.
"""

import json
import sys
import traceback
from datetime import date
from pathlib import Path

import probe_dav
import probe_mail
import read_calendar
import read_card
import read_mail
from item import Item

PROBES = probe_mail.PROBES | probe_dav.PROBES
READERS = {
    "mail": read_mail.mail,
    "event": read_calendar.event,
    "task": read_calendar.task,
    "contact": read_card.contact,
}
# Two plain items of each type. A probe that is true of both would prove nothing.
CONTROLS = {
    "mail": ["mail-before-unknown-charset", "mail-after-unknown-charset"],
    "event": ["event-before-untitled", "event-after-untitled"],
    "task": ["task-in-namesake-list", "task-without-status"],
    "contact": ["group-member-first", "birthday-without-year"],
}


def examine(item: Item) -> dict:
    if item.id not in PROBES:
        return {"error": f"{item.id} has no probe"}
    try:
        probe = PROBES[item.id]
        controls = [item.account[name] for name in CONTROLS.get(item.type, CONTROLS["mail"])]
        return {
            "isOdd": bool(probe(item)),
            "probeTellsApart": any(not probe(control) for control in controls),
            "reading": READERS[item.type](item) if item.type in READERS else None,
        }
    except Exception:  # noqa: BLE001 - one unreadable item fails only its own test
        return {"error": traceback.format_exc()}


def examine_account(given: dict) -> dict:
    account: dict[str, Item] = {}
    day = date.fromisoformat(given["referenceDate"])
    for each in given["items"]:
        place = each["path"], Path(each["file"])
        account[each["id"]] = Item(
            each["id"], each["kind"], each["type"], *place, day, account, given["collections"]
        )
    return {name: examine(item) for name, item in account.items()}


if __name__ == "__main__":
    json.dump([examine_account(account) for account in json.load(sys.stdin)], sys.stdout)
