"""Prints the UTC offset in seconds of each wall time, as Radicale's parser gets it.

Usage: zone_offsets.py < {"calendar": "BEGIN:VCALENDAR...", "times": ["1980-04-06T12:00:00"]}
"""

import json
import sys
from datetime import datetime

import vobject

question = json.load(sys.stdin)
zone = vobject.readOne(question["calendar"]).vtimezone.gettzinfo()
offsets = [zone.utcoffset(datetime.fromisoformat(time)) for time in question["times"]]
json.dump([offset.total_seconds() for offset in offsets], sys.stdout)
