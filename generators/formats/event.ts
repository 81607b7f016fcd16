import type { Attendee, EventContent, Repeat, Span } from "../../seeds/content/calendar.js";
import type { Mailbox } from "../../seeds/content/mail.js";
import { calendarOf, entryProperties, timeProperty } from "../parts/icalendar.js";
import { optional, type Component, type Property } from "../parts/jcal.js";
import { writtenCalendar } from "../parts/written-calendar.js";

const FREQUENCIES: Record<Repeat["every"], string> = {
  day: "DAILY",
  week: "WEEKLY",
  month: "MONTHLY",
  year: "YEARLY",
};

function participant(role: string, { name, address }: Mailbox, parameters = {}): Property {
  return [role, { ...(name && { cn: name }), ...parameters }, "cal-address", `mailto:${address}`];
}

function answerOf({ status = "ACCEPTED" }: Attendee): object {
  return { partstat: status, ...(status === "NEEDS-ACTION" && { rsvp: "TRUE" }) };
}

function alarm(summary: string, minutesBefore: number): Component {
  return [
    "valarm",
    [
      ["action", {}, "text", "DISPLAY"],
      ["description", {}, "text", summary],
      ["trigger", {}, "duration", `-PT${minutesBefore}M`],
    ],
    [],
  ];
}

function vevent(event: EventContent, { start, end }: Span, recurrence: Property[]): Component {
  const {
    summary,
    zone,
    location,
    status = "CONFIRMED",
    organizer,
    attendees = [],
    alarmMinutesBefore,
  } = event;
  return [
    "vevent",
    [
      ...entryProperties(event),
      timeProperty("dtstart", start, zone),
      timeProperty("dtend", end, zone),
      ...recurrence,
      ...optional("location", "text", location),
      ["status", {}, "text", status],
      ...(organizer ? [participant("organizer", organizer)] : []),
      ...attendees.map((attendee) => participant("attendee", attendee, answerOf(attendee))),
    ],
    alarmMinutesBefore === undefined ? [] : [alarm(summary, alarmMinutesBefore)],
  ];
}

export function render(event: EventContent): Buffer {
  const { repeat, zone, source } = event;
  if (source) return writtenCalendar(source, zone);
  if (!repeat) return calendarOf([vevent(event, event, [])], zone);
  const { every, count, skip = [], move = [] } = repeat;
  const series = vevent(event, event, [
    ["rrule", {}, "recur", { freq: FREQUENCIES[every], ...(count === undefined ? {} : { count }) }],
    ...skip.map((start) => timeProperty("exdate", start, zone)),
  ]);
  const moved = move.map((span) => vevent(event, span, [timeProperty("recurrence-id", span.from, zone)]));
  return calendarOf([series, ...moved], zone);
}
