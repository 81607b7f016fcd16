"""Mail, calendar entries, contacts and notes."""

import email
import email.policy
import io
import mailbox
import re
import shutil
import tempfile
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from pathlib import Path

import icalendar
import recurring_ical_events
import vobject
from fixture import Fixture
from PIL import Image
from plain import VisibleText

LISTED_WHEN_ENDLESS = 5


def moment(value: date | None) -> str | None:
    if isinstance(value, datetime):
        return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return value and value.isoformat()


def delivered(fixture: Fixture) -> email.message.EmailMessage:
    """The message as it comes out of a Maildir, where it lay under its own name."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "box")
        box = mailbox.Maildir(root)
        shutil.copy(fixture.path, root / "cur" / Path(fixture.item["path"]).name)
        (key,) = box.keys()
        return email.message_from_bytes(box.get_bytes(key), policy=email.policy.strict)


def mailboxes(header) -> list[dict]:
    addresses = header.addresses if header else []
    return [{"name": a.display_name, "address": a.addr_spec} for a in addresses]


def mail(fixture: Fixture) -> dict:
    message = delivered(fixture)
    body = message.get_body(("plain",))
    try:
        text = body.get_content()
    except LookupError:
        text = body.get_payload(decode=True).decode("ascii", "replace")
    html = message.get_body(("html",))
    html_words = html and " ".join(VisibleText(html.get_content()).passages).split()
    return {
        "type": "mail",
        "subject": message["Subject"] or "",
        "from": mailboxes(message["From"])[0],
        "to": mailboxes(message["To"]),
        "cc": mailboxes(message["Cc"]),
        "date": moment(message["Date"].datetime),
        "messageId": message["Message-ID"],
        "inReplyTo": message["In-Reply-To"],
        "text": [text],
        "html": html_words == text.split(),
        "attachments": [
            fixture.attachment(
                part.get_filename(),
                part.get_content_type(),
                part.get_payload(decode=True),
            )
            for part in message.iter_attachments()
        ],
    }


def entry(component: icalendar.Component) -> dict:
    return {
        "summary": component["SUMMARY"],
        "description": component["DESCRIPTION"],
        "categories": component.categories,
        "status": component["STATUS"],
    }


def participant(address: icalendar.vCalAddress) -> dict:
    answer = address.params.get("PARTSTAT", "ACCEPTED")
    status = {} if answer == "ACCEPTED" else {"status": answer}
    return {"name": address.params.get("CN", ""), "address": address.email, **status}


def event(fixture: Fixture) -> dict:
    calendar = icalendar.Calendar.from_ical(fixture.text)
    series = calendar.events[0]
    endless = "RRULE" in series and not {"COUNT", "UNTIL"} & set(series["RRULE"])
    occurrences = recurring_ical_events.of(calendar).all()
    all_day = not isinstance(series.start, datetime)
    alarms = [-a.TRIGGER // timedelta(minutes=1) for a in series.walk("VALARM")]
    return entry(series) | {
        "type": "event",
        "location": series.get("LOCATION"),
        "allDay": all_day,
        "timeZone": None if all_day else str(series.start.tzinfo),
        "organizer": series.organizer and participant(series.organizer),
        "attendees": [participant(attendee) for attendee in series.attendees],
        "alarmMinutesBefore": alarms[0] if alarms else None,
        "endless": endless,
        "occurrences": [
            {"start": moment(each.start), "end": moment(each.end)}
            for each in islice(occurrences, LISTED_WHEN_ENDLESS if endless else None)
        ],
    }


def task(fixture: Fixture) -> dict:
    (todo,) = icalendar.Calendar.from_ical(fixture.text).todos
    return entry(todo) | {
        "type": "task",
        "due": moment(todo.DUE),
        "completed": moment(todo.decoded("COMPLETED", None)),
        "percentComplete": todo.get("PERCENT-COMPLETE"),
        "priority": todo.get("PRIORITY"),
    }


def contact(fixture: Fixture) -> dict:
    card = vobject.readOne(fixture.text, validate=True)
    first = card.getChildValue
    address = first("adr")
    size = first("photo") and Image.open(io.BytesIO(first("photo"))).size
    return {
        "type": "contact",
        "fullName": first("fn"),
        "givenName": first("n").given,
        "familyName": first("n").family,
        "emails": [line.value for line in card.contents.get("email", [])],
        "phones": [line.value for line in card.contents.get("tel", [])],
        "organization": first("org", [None])[0],
        "jobTitle": first("title"),
        "address": address
        and {
            "street": address.street,
            "postalCode": address.code,
            "city": address.city,
            "country": address.country,
        },
        "birthday": first("bday"),
        "note": first("note"),
        "photo": size and {"width": size[0], "height": size[1]},
    }


def note(fixture: Fixture) -> dict:
    linked = re.findall(r"\]\(:/([0-9a-f]{32})\)", fixture.text)
    attachments = [
        fixture.attachment(
            each["title"],
            each["mediaType"],
            (fixture.output / each["file"]).read_bytes(),
        )
        for each in fixture.item["attachments"]
        if each["uid"] in linked
    ]
    return {"type": "note", "body": fixture.text, "attachments": attachments}
