"""For each odd event, task and card, a test of its lines that is true while the oddity is there."""

import re
from datetime import date, timedelta

import recurring_ical_events
from item import Item
from read_calendar import IANA_NAMES
from read_card import photo_bytes

LOCAL = r"\d{8}T\d{6}"
ZONED_START = rf"DTSTART;TZID=[\w/]+:{LOCAL}$"


def has(*patterns: str, lacks: str | None = None):
    return lambda item: all(item.count(pattern) for pattern in patterns) and not (lacks and item.count(lacks))


def day_of(item: Item, name: str) -> date:
    (line,) = [line for line in item.lines if line.startswith(name)]
    return date.fromisoformat(line.rpartition(":")[2][:8])


def crosses_clock_change(zone: str):
    def probe(item: Item) -> bool:
        starts = [each.start for each in recurring_ical_events.of(item.calendar).all()]
        times, offsets = {start.time() for start in starts}, {start.utcoffset() for start in starts}
        return item.count(f"DTSTART;TZID={zone}:") and (len(times), len(offsets)) == (1, 2)

    return probe


def has_override(order: list[bool], differing: str):
    def probe(item: Item) -> bool:
        found = item.calendar.events
        one_uid, two_values = (
            len({e["UID"] for e in found}) == 1,
            len({str(e.get(differing)) for e in found}) == 2,
        )
        return ["RECURRENCE-ID" in each for each in found] == order and one_uid and two_values

    return probe


def defines_own_zone(pattern: str):
    def probe(item: Item) -> bool:
        tzid = item.calendar.events[0]["DTSTART"].params["TZID"]
        defined = f"\nTZID:{tzid}\r".encode() in item.raw and b"DTSTART:16010101T" in item.raw
        return defined and tzid not in IANA_NAMES and item.count(f"DTSTART;TZID={pattern}:{LOCAL}$")

    return probe


def lasts_days(days: int):
    all_day = has("DTSTART;VALUE=DATE:", "DTEND;VALUE=DATE:")
    return lambda item: all_day(item) and day_of(item, "DTEND") - day_of(item, "DTSTART") == timedelta(days)


def beside_untitled(side: int):
    def probe(item: Item) -> bool:
        start, untitled = item.calendar.events[0].start, item.account["no-summary"].calendar.events[0].start
        return item.count("SUMMARY:.") and timedelta() < (start - untitled) * side < timedelta(hours=3)

    return probe


def is_folded(item: Item) -> bool:
    folded = re.search(rb"(?m)^DESCRIPTION:.*\n( .*\n)*", item.raw)[0].splitlines()
    ends_in_marker = item.count("DESCRIPTION:.{300,}Faltenflussbarsch$")
    return len(folded) >= 5 and max(map(len, folded)) <= 75 and ends_in_marker


def in_namesake(own: str, other: str):
    def probe(item: Item) -> bool:
        title, components = item.collections[item.path.split("/")[0]]
        return components == [own] and [title, [other]] in item.collections.values()

    return probe


def is_member(item: Item) -> bool:
    (uid,) = [line.removeprefix("UID:") for line in item.lines if line.startswith("UID:")]
    return sum(other.count(f".*MEMBER:urn:uuid:{uid}$") for other in item.neighbours()) == 2


def is_group(prefix: str):
    return lambda item: item.count(f"{prefix}KIND:group$") and item.count(f"{prefix}MEMBER:urn:uuid:") == 2


def is_not_named_by_uid(item: Item) -> bool:
    return not item.count(f"UID:.*{re.escape(item.file.stem[:8])}")


NO_END = "DTEND|DURATION"

PROBES = {
    "series-began-before-window": lambda item: (
        item.count("RRULE:FREQ=WEEKLY$") and item.reference_date - day_of(item, "DTSTART") > timedelta(365)
    ),
    "series-from-1604": has("DTSTART;VALUE=DATE:1604", "RRULE:FREQ=YEARLY$"),
    "two-rules": lambda item: item.count("RRULE:FREQ=(WEEKLY|DAILY)") == 2,
    "zone-changes-in-a-list": lambda item: re.search(rf"\nRDATE:{LOCAL},{LOCAL}\r", item.raw.decode()),
    "birthday-in-year-zero": has("BDAY:0000-"),
    "series-crosses-dst": crosses_clock_change("Europe/Berlin"),
    "series-crosses-american-dst": crosses_clock_change("America/New_York"),
    "overridden-occurrence": has_override([False, True], "LOCATION"),
    "override-before-series": has_override([True, False], "DTSTART"),
    "cancelled-occurrence": has(ZONED_START, "RRULE", f"RECURRENCE-ID:{LOCAL}Z$", "STATUS:CANCELLED"),
    "excluded-dates-in-utc": has(ZONED_START, f"EXDATE:{LOCAL}Z,{LOCAL}Z$"),
    "override-without-series": lambda item: (
        ["RECURRENCE-ID" in each for each in item.calendar.events] == [True]
    ),
    "until-type-mismatch": has(ZONED_START, f"RRULE:.*UNTIL={LOCAL}$"),
    "until-bare-date": has(ZONED_START, r"RRULE:.*UNTIL=\d{8}$"),
    "until-instant-on-all-day": has("DTSTART;VALUE=DATE:", f"RRULE:.*UNTIL={LOCAL}Z$"),
    "windows-zone-name": defines_own_zone(r"W\. Europe Standard Time"),
    "windows-style-zone-name": defines_own_zone(r"W\. Europe Standard Time .+"),
    "quoted-zone-name": defines_own_zone('".+:.+"'),
    "prefixed-zone-name": defines_own_zone("/.+/Europe/Berlin"),
    "tzid-without-vtimezone": lambda item: (
        item.count("DTSTART;TZID=Asia/Tokyo:") and b"VTIMEZONE" not in item.raw
    ),
    "floating-time": has(f"DTSTART:{LOCAL}$", f"DTEND:{LOCAL}$"),
    "all-day-exclusive-end": lasts_days(1),
    "all-day-five-days": lasts_days(5),
    "no-dtend": has(ZONED_START, "DURATION:PT1H30M", lacks="DTEND"),
    "no-dtend-all-day": has("DTSTART;VALUE=DATE:", lacks=NO_END),
    "no-dtend-timed": has(ZONED_START, lacks=NO_END),
    "no-summary": has("BEGIN:VEVENT", lacks="SUMMARY"),
    "event-before-untitled": beside_untitled(-1),
    "event-after-untitled": beside_untitled(+1),
    "folded-long-text": is_folded,
    "resource-name-differs-from-uid": is_not_named_by_uid,
    "card-name-differs-from-uid": is_not_named_by_uid,
    "task-without-status": has("BEGIN:VTODO", lacks="STATUS|COMPLETED"),
    "recurring-task": lambda item: (
        item.count("RRULE:FREQ=YEARLY$")
        and all(item.reference_date - day_of(item, name) > timedelta(1000) for name in ("DTSTART", "DUE"))
    ),
    "task-list-named-like-calendar": in_namesake("VEVENT", "VTODO"),
    "task-in-namesake-list": in_namesake("VTODO", "VEVENT"),
    "birthday-without-year": has("VERSION:4.0", r"BDAY:--\d{4}$"),
    "birthday-in-1604": has("VERSION:3.0", "BDAY;X-APPLE-OMIT-YEAR=1604:1604-"),
    "birthday-on-leap-day-without-year": has("BDAY:--02-29$"),
    "vcard21-quoted-printable": lambda item: (
        item.count("VERSION:2.1") and re.search(rb"\nFN;[^:]*QUOTED-PRINTABLE:\S+=C3=\r\n=", item.raw)
    ),
    "organisation-only": has("FN:$", "N:;;;;$", "ORG:.", "TEL"),
    "organisation-without-name-lines": has("ORG:.", "TEL", lacks="F?N[:;]"),
    "large-embedded-photo": lambda item: (
        has("VERSION:3.0", "PHOTO;ENCODING=b;TYPE=JPEG:/9j/")(item) and len(photo_bytes(item)) > 2**20
    ),
    "photo-as-data-uri": has("VERSION:4.0", "PHOTO:data:image/jpeg;base64,/9j/"),
    "tel-as-uri": has("VERSION:4.0", r"TEL.*;VALUE=uri\b.*:tel:\+", 'TEL.*;TYPE="voice,cell"'),
    "repeated-properties": lambda item: (item.count("TEL;TYPE="), item.count("ADR;TYPE=")) == (4, 2),
    "grouped-properties": has(r"item1\.TEL:", r"item1\.X-ABLabel:", r"item2\.EMAIL"),
    "group-card": is_group("X-ADDRESSBOOKSERVER-"),
    "group-card-vcard4": is_group(""),
    "group-member-first": is_member,
    "group-member-second": is_member,
    "escaped-separator-in-org": has(r"ORG:[^;]+\\,[^;]+;[^;]+;[^;]+$"),
    "escaped-semicolon-in-org": has(r"ORG:[^;]+\\;[^;]+;[^;]+$"),
}
