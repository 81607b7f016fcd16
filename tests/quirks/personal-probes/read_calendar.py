"""What a careful calendar makes of an event or a task."""

import io
import re
from datetime import date, datetime, tzinfo
from functools import cache
from itertools import islice
from zoneinfo import ZoneInfo, available_timezones

import icalendar
import recurring_ical_events
from dateutil.tz import tzical
from item import Item, moment, present

LISTED_WHEN_ENDLESS = 5
IANA_NAMES = available_timezones()


@cache
def defined_zone(vtimezone: str) -> tzinfo:
    return tzical(io.StringIO(vtimezone)).get()


@cache
def iana_name(vtimezone: str) -> str | None:
    """Berlin, if the definition agrees with it on the weekends of a year's two clock changes."""
    days = [(3, 28), (3, 29), (10, 24), (10, 25)]
    noons = [datetime(2026, month, day, 12, tzinfo=ZoneInfo("Europe/Berlin")) for month, day in days]
    same = all(noon.replace(tzinfo=defined_zone(vtimezone)).utcoffset() == noon.utcoffset() for noon in noons)
    return "Europe/Berlin" if same else None


def entry(component: icalendar.Component, default_status: str) -> dict:
    return {
        "summary": component.get("SUMMARY", ""),
        "description": component["DESCRIPTION"],
        "categories": component.categories,
        "status": component.get("STATUS", default_status),
    }


def event(item: Item) -> dict:
    series = min(item.calendar.events, key=lambda each: "RECURRENCE-ID" in each)
    tzid = series["DTSTART"].params.get("TZID")
    # icalendar would look a Windows name up in a table, but only the item's own definition counts.
    definition = None
    if tzid and tzid not in IANA_NAMES:
        definition = re.search(r"(?s)BEGIN:VTIMEZONE.*END:VTIMEZONE", item.raw.decode())[0]

    def span(start: date, end: date) -> dict:
        if definition:
            start, end = (time.replace(tzinfo=defined_zone(definition)) for time in (start, end))
        return {"start": moment(start), "end": moment(end)}

    endless = any(not {"COUNT", "UNTIL"} & set(rule) for rule in series.rrules)
    query = recurring_ical_events.of(item.calendar)
    dates = list(islice(query.after(item.reference_date), LISTED_WHEN_ENDLESS) if endless else query.all())
    held = [each for each in dates if each.get("STATUS") != "CANCELLED"]
    cancelled = [span(each.start, each.end) for each in dates if each not in held]
    cancelled += [span(start, start + series.duration) for start in series.exdates]
    timed = isinstance(series.start, datetime)
    return entry(series, "CONFIRMED") | present(
        type="event",
        location=series.get("LOCATION"),
        allDay=not timed,
        floating=(timed and series.start.tzinfo is None) or None,
        timeZone=iana_name(definition) if definition else tzid,
        tzid=definition and tzid,
        attendees=series.attendees,
        endless=endless,
        seriesStart=moment(series.start) if series.start != dates[0].start else None,
        occurrences=[
            span(each.start, each.end)
            | ({"location": each["LOCATION"]} if each.get("LOCATION") != series.get("LOCATION") else {})
            for each in held
        ],
        cancelled=cancelled or None,
    )


def task(item: Item) -> dict:
    (todo,) = item.calendar.todos
    current, recurring = todo, None
    if "RRULE" in todo:
        current = next(
            recurring_ical_events.of(item.calendar, components=["VTODO"]).after(item.reference_date)
        )
        every = {"YEARLY": "year"}[todo["RRULE"]["FREQ"][0]]
        recurring = {"every": every, "firstDue": moment(todo.DUE)}
    return entry(todo, "NEEDS-ACTION") | present(type="task", due=moment(current.DUE), recurring=recurring)
