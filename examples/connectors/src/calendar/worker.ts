import ical, { type DateWithTimeZone, type ParameterValue, type VEvent, type VTodo } from "node-ical";
import type { Resource } from "../dav/collections.js";
import { parseReports, type Reports } from "../dav/reports.js";
import { matches, type Listing } from "../listing.js";

export interface Window {
  readonly from: Date;
  readonly to: Date;
}

interface Entry {
  readonly path: string;
  readonly title: string;
  readonly description?: string;
  readonly location?: string;
  readonly status?: string;
  readonly repeats?: string;
}

export interface Event extends Entry {
  readonly start: string;
  /** For an all-day event, the day after its last. */
  readonly end: string;
}

export interface Task extends Entry {
  readonly due?: string;
}

const DAY_MS = 86_400_000;

/** Each occurrence in the window, or with no window each series once. A search gives one hit for a series. */
export function listEvents(job: Reports & { window?: Window; query?: string }): Listing<Event> {
  const { window, query } = job;
  const listing = parseReports(job, "Narrow it with a shorter time span or one `calendar`.", (resource) => {
    if (query === undefined) return window ? occurrencesIn(resource, window) : [readEvent(resource)];
    const events = window ? occurrencesIn(resource, window) : versionsOf(resource);
    return events.filter((event) => fits(query, event)).slice(0, 1);
  });
  listing.items.sort((a, b) => a.start.localeCompare(b.start));
  return listing;
}

export function listTasks(job: Reports & { query?: string }): Listing<Task> {
  const listing = parseReports(job, "Narrow it to one `calendar`.", (resource) =>
    [readTask(resource)].filter((task) => job.query === undefined || fits(job.query, task)),
  );
  // What is open and due soon comes first, and so survives the cap.
  const rank = ({ status, due }: Task): string => `${status === "COMPLETED" ? 1 : 0} ${due ?? "9"}`;
  listing.items.sort((a, b) => rank(a).localeCompare(rank(b)));
  return listing;
}

export function readEvent({ path, data }: Resource): Event {
  return eventOf(path, componentIn<VEvent>(data, "VEVENT"));
}

/** The series, and each date of it that was changed. */
function versionsOf({ path, data }: Resource): Event[] {
  const series = componentIn<VEvent>(data, "VEVENT");
  const changed = Object.values(series.recurrences ?? {}) as VEvent[];
  return [series, ...changed].map((event) => eventOf(path, event));
}

function eventOf(path: string, event: VEvent): Event {
  return {
    ...entryOf(path, event),
    start: timeOf(event.start),
    end: timeOf(event.end ?? event.start, event.start),
  };
}

export function readTask({ path, data }: Resource): Task {
  const task = componentIn<VTodo>(data, "VTODO");
  return { ...entryOf(path, task), due: task.due && timeOf(task.due) };
}

/** node-ical keeps only one of an event's RRULEs, so it gets them one at a time. */
function occurrencesIn({ path, data }: Resource, window: Window): Event[] {
  const rules = /BEGIN:VEVENT[^]*?END:VEVENT/.exec(data)?.[0].match(/^RRULE:.*\r?\n(?: .*\r?\n)*/gm) ?? [];
  if (rules.length < 2) return expand(path, data, window);
  const withOnly = (rule: string): string =>
    rules.reduce((text, other) => (other === rule ? text : text.replace(other, "")), data);
  const events = rules.flatMap((rule) => expand(path, withOnly(rule), window));
  return [...new Map(events.map((event) => [event.start, event])).values()];
}

function expand(path: string, data: string, { from, to }: Window): Event[] {
  const series = componentIn<VEvent>(data, "VEVENT");
  // node-ical has rules of its own for the window's edges, so it gets a wider one.
  const wider = { from: new Date(+from - DAY_MS), to: new Date(+to + DAY_MS), expandOngoing: true };
  return ical
    .expandRecurringEvent(series, wider)
    .filter(({ start, end }) => start < to && (end > from || start >= from))
    .map(({ event, start, end }) => ({
      ...entryOf(path, event),
      start: timeOf(start, event.start),
      end: timeOf(end, event.start),
    }));
}

function componentIn<Component extends VEvent | VTodo>(data: string, type: Component["type"]): Component {
  const found = Object.values(ical.sync.parseICS(data)).find((one) => one?.type === type);
  if (!found) throw new Error(`It holds no ${type}.`);
  return found as Component;
}

function entryOf(path: string, component: VEvent | VTodo): Entry {
  const plain = (value?: ParameterValue): string | undefined =>
    typeof value === "object" ? value.val : value;
  return {
    path,
    title: plain(component.summary) || "(untitled)",
    description: plain(component.description),
    location: plain(component.location),
    status: component.status,
    repeats: /RRULE:(.*)/.exec(component.rrule?.toString() ?? "")?.[1],
  };
}

/** A day, a time of day that holds in any zone, or an instant in UTC. */
function timeOf(time: Date, { dateOnly, tz }: DateWithTimeZone = time): string {
  if (tz && !dateOnly) return time.toISOString().replace(".000", "");
  // node-ical reads the first two in the zone of this process.
  const wall = new Date(+time - time.getTimezoneOffset() * 60_000).toISOString();
  return wall.slice(0, dateOnly ? 10 : 19);
}

function fits(query: string, { title, description, location }: Entry): boolean {
  return matches(query, [title, description, location]);
}
