import { edge, event, inCollection } from "../builders.js";
import type { EventContent, Repeat, Span } from "../content/calendar.js";
import { addDays, type Day } from "../dates.js";
import type { ContainerSeed, SeedOf, SeedSet } from "../seed.js";
import { fill, pick, roll, serial } from "./variety.js";
import { PLACES, REGULARS, SENTENCES, TOPICS } from "./words.js";

const LARGE_CALENDAR = "large-calendar";
const LAST_CALENDAR = "large-small-last";
/** Filler starts within this many days of the reference date. */
const REACH = 730;

const COLORS = ["#1f77b4ff", "#d62728ff", "#9467bdff", "#e6a100ff", "#17becfff"];
const KINDS = ["Besprechung", "Arbeitseinsatz", "Lieferung", "Workshop", "Telefonat", "Rundgang"];
const SUMMARIES = KINDS.flatMap((kind) => TOPICS.map((topic) => `${kind}: ${topic}`));
const HOURS = [
  ["06:30", "07:00"],
  ["08:00", "09:00"],
  ["09:15", "09:30"],
  ["10:00", "12:30"],
  ["13:00", "13:45"],
  ["15:30", "17:00"],
  ["18:00", "21:00"],
] as const;
const REPEATS: Repeat[] = [
  { every: "day", count: 3 },
  { every: "week", count: 4 },
  { every: "month", count: 2 },
];
const EXTRAS: Partial<Pick<EventContent, "location" | "status" | "categories" | "alarmMinutesBefore">>[] = [
  ...PLACES.flatMap((location) => [{ location }, {}]),
  { status: "TENTATIVE" },
  { status: "CANCELLED" },
  { categories: ["Verein", "Garten"] },
  { alarmMinutesBefore: 15 },
];

function calendar(path: string, title: string, index: number): ContainerSeed {
  const color = pick(index, "color", COLORS);
  return { kind: "calendar", path, title, description: "Einer von vielen", color, components: ["VEVENT"] };
}

function spanOn(day: Day, index: number): Span {
  if (roll(index, "all day", 8) === 0) return { start: day, end: addDays(day, 1 + roll(index, "days", 3)) };
  const [from, to] = pick(index, "hours", HOURS);
  return { start: `${day}T${from}`, end: `${day}T${to}` };
}

// UTC throughout: Radicale builds a VTIMEZONE for each zoned event, which makes a load ten times slower.
function filler(id: string, index: number, day: Day): SeedOf<"event"> {
  return event(id, {
    about: "One of many events",
    zone: "UTC",
    summary: pick(index, "summary", SUMMARIES),
    description: pick(index, "description", SENTENCES),
    ...spanOn(day, index),
    ...pick(index, "extras", EXTRAS),
    ...(roll(index, "repeats", 20) === 0 && { repeat: pick(index, "repeat", REPEATS) }),
    ...(roll(index, "meeting", 25) === 0 && {
      organizer: pick(index, "organizer", REGULARS),
      attendees: [pick(index, "attendee", REGULARS)],
    }),
  });
}

function landmark(id: string, about: string, marker: string, summary: string, day: Day): SeedOf<"event"> {
  const span = { start: `${day}T22:00`, end: `${day}T22:30` };
  const description = "Leicht zu übersehen.";
  return edge(
    event(id, { about, marker, zone: "UTC", summary: `${summary} ${marker}`, description, ...span }),
  );
}

export function largeCalendar(referenceDate: Day, count: number): SeedSet {
  const landmarks = [
    landmark(
      "large-zz-event",
      "In the reference week, but the last of the large calendar by UID, file name and title",
      "Schlusslichtschwalbe",
      "Zusatztermin",
      addDays(referenceDate, 2),
    ),
    landmark(
      "large-latest-event",
      "The last of the large calendar by date, three years ahead",
      "Fernzielfalke",
      "Pachtende",
      addDays(referenceDate, REACH + 365),
    ),
    landmark(
      "large-earliest-event",
      "The first of the large calendar by date, three years back",
      "Urzeituhu",
      "Pachtbeginn",
      addDays(referenceDate, -REACH - 365),
    ),
  ];
  const events = fill(count, landmarks, (index) => {
    const day = addDays(referenceDate, roll(index, "day", 2 * REACH + 1) - REACH);
    return filler(`large-event-${serial(index)}`, index, day);
  });
  return {
    containers: count > 0 ? [calendar(LARGE_CALENDAR, "Großer Kalender", 0)] : [],
    seeds: events.map((seed) => inCollection(LARGE_CALENDAR, seed)),
  };
}

/** Each has one to three events in the four weeks from the reference date. */
export function smallCalendars(referenceDate: Day, count: number): SeedSet[] {
  const lastEvent = landmark(
    "large-last-calendar-event",
    "In the last of the small calendars, by path and by title",
    "Nachzueglernachtigall",
    "Nachlese",
    addDays(referenceDate, 3),
  );
  const last: SeedSet = {
    containers: [calendar(LAST_CALENDAR, "Zuletzt angelegt", 0)],
    seeds: [inCollection(LAST_CALENDAR, lastEvent)],
  };
  return fill(count, [last], (index) => {
    const path = `large-small-${serial(index, 4)}`;
    const seeds = Array.from({ length: 1 + (index % 3) }, (_, nth) => {
      const variant = -(3 * index + nth + 1);
      const day = addDays(referenceDate, roll(variant, "day", 28));
      return inCollection(path, filler(`${path}-event-${nth + 1}`, variant, day));
    });
    return { containers: [calendar(path, `${pick(index, "title", TOPICS)} ${index + 1}`, index)], seeds };
  });
}
