"""Reads calendars from standard input, and prints the occurrences of each between two days."""

import json
import sys
from datetime import UTC, date, datetime, timedelta

import icalendar
import recurring_ical_events


def written(time: date) -> str:
    if isinstance(time, datetime) and time.tzinfo:
        return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return time.isoformat()


def occurrences(text: str, since: str, until: str) -> list[dict]:
    query = recurring_ical_events.of(icalendar.Calendar.from_ical(text))
    found = query.between(date.fromisoformat(since) - timedelta(2), date.fromisoformat(until))
    spans = [{"start": written(each.start), "end": written(each.end)} for each in found]
    return sorted((span for span in spans if span["start"] >= since), key=lambda span: span["start"])


json.dump([occurrences(**each) for each in json.load(sys.stdin)], sys.stdout)
