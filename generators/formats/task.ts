import { statusOf, type TaskContent } from "../../seeds/content/calendar.js";
import { resolve } from "../../seeds/dates.js";
import { calendarOf, entryProperties, timeProperty } from "../parts/icalendar.js";
import { optional, type Property } from "../parts/jcal.js";
import { writtenCalendar } from "../parts/written-calendar.js";

export function render(task: TaskContent): Buffer {
  const { due, completed, percentComplete, priority, zone, source } = task;
  if (source) return writtenCalendar(source, zone);
  const properties: Property[] = [
    ...entryProperties(task),
    ["status", {}, "text", statusOf(task)],
    ...(due ? [timeProperty("due", due, zone)] : []),
    // RFC 5545 allows this one only in UTC.
    ...optional("completed", "date-time", completed && resolve(completed, zone)),
    ...optional("percent-complete", "integer", percentComplete),
    ...optional("priority", "integer", priority),
  ];
  return calendarOf([["vtodo", properties, []]], zone);
}
