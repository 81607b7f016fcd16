import { z } from "zod";
import { Collections } from "../dav/collections.js";
import { capped, type Listing } from "../listing.js";
import { Pool } from "../pool.js";
import { Refusal } from "../refusal.js";
import { json, query, tool, type Call, type Tool, type Tools } from "../tool.js";
import type * as Worker from "./worker.js";
import { changedItem, newItem, time, utcOf, type Component, type Fields } from "./write.js";

const DAY_MS = 86_400_000;
const pool = new Pool<typeof Worker>(new URL("worker.js", import.meta.url));

const path = z.string().describe("The item's `path`, from a list");
const calendar = z.string().describe("A calendar's `path`, from list_calendars");
const inCalendar = { calendar: calendar.optional() };
const texts = { title: z.string().optional(), description: z.string().optional() };
const eventTexts = { ...texts, location: z.string().optional() };

interface Selection {
  readonly calendar?: string;
  readonly start?: string;
  readonly end?: string;
  readonly query?: string;
}

export const calendarTools: Tools = {
  list_calendars: tool("reads", "Lists the calendars, and what each can hold.", {}, async (_, call) =>
    json({ items: await calendarsOf(call).list() }),
  ),

  list_events: tool(
    "reads",
    "Lists each occurrence in a time span, earliest first. An all-day event ends on the day after its last.",
    { start: time, end: time, ...inCalendar },
    async (input, call) => {
      const advice = "Narrow it with a shorter time span or one `calendar`.";
      return json(capped(await events(input, call), call.limits.calendarItems, "events", advice));
    },
  ),
  search_events: tool(
    "reads",
    "Finds events by words in their title, description or location.",
    { query, start: time.optional(), end: time.optional(), ...inCalendar },
    async (input, call) => {
      const advice = "Narrow it with more words, a time span or one `calendar`.";
      return json(capped(await events(input, call), call.limits.calendarHits, "hits", advice));
    },
  ),
  read_event: reader(
    "VEVENT",
    "readEvent",
    "Reads an event. A series has the times of its first occurrence.",
  ),
  create_event: tool(
    "adds",
    "Creates an event.",
    { calendar, ...eventTexts, title: z.string(), start: time, end: time },
    create("VEVENT"),
  ),
  update_event: tool(
    "changes",
    "Changes the given fields of an event or a whole series. Empty text removes a field.",
    { path, ...eventTexts, start: time.optional(), end: time.optional() },
    update("VEVENT"),
  ),
  delete_event: remover("VEVENT", "Deletes an event, with all its occurrences."),

  list_tasks: tool("reads", "Lists tasks, the open ones first.", inCalendar, async (input, call) => {
    const advice = "Narrow it to one `calendar`, or use search_tasks.";
    return json(capped(await tasks(input, call), call.limits.calendarItems, "tasks", advice));
  }),
  search_tasks: tool(
    "reads",
    "Finds tasks by words in their title or description.",
    { query, ...inCalendar },
    async (input, call) => {
      const advice = "Narrow it with more words or one `calendar`.";
      return json(capped(await tasks(input, call), call.limits.calendarHits, "hits", advice));
    },
  ),
  read_task: reader("VTODO", "readTask", "Reads a task."),
  create_task: tool(
    "adds",
    "Creates a task.",
    { calendar, ...texts, title: z.string(), due: time.optional() },
    create("VTODO"),
  ),
  update_task: tool(
    "changes",
    "Changes the given fields of a task. Empty text removes a field.",
    { path, ...texts, due: time.optional() },
    update("VTODO"),
  ),
  delete_task: remover("VTODO", "Deletes a task."),
};

function calendarsOf(call: Call): Collections {
  return new Collections("calendar", call);
}

async function events(selection: Selection, call: Call): Promise<Listing<Worker.Event>> {
  const window = windowOf(selection);
  const reports = await calendarsOf(call).report(selection.calendar, filterFor("VEVENT", window));
  const job = { reports, window, query: selection.query, seconds: call.limits.parseSeconds };
  return pool.run("listEvents", job, call);
}

async function tasks(selection: Selection, call: Call): Promise<Listing<Worker.Task>> {
  const reports = await calendarsOf(call).report(selection.calendar, filterFor("VTODO"));
  const job = { reports, query: selection.query, seconds: call.limits.parseSeconds };
  return pool.run("listTasks", job, call);
}

function windowOf({ start, end }: Selection): Worker.Window | undefined {
  if (start === undefined && end === undefined) return undefined;
  const [from, to] = [new Date(start ?? NaN), new Date(end ?? NaN)];
  if (!(from < to)) throw new Refusal("`start` and `end` go together, with the end after the start.");
  return { from, to };
}

/** A day wider than asked, since the server cannot know the zone of an all-day or floating event. */
function filterFor(component: Component, window?: Worker.Window): string {
  const range = window
    ? `<time-range start="${utcOf(new Date(+window.from - DAY_MS))}" end="${utcOf(new Date(+window.to + DAY_MS))}"/>`
    : "";
  return `<filter><comp-filter name="VCALENDAR">
    <comp-filter name="${component}">${range}</comp-filter></comp-filter></filter>`;
}

function reader(component: Component, job: "readEvent" | "readTask", description: string): Tool {
  return tool("reads", description, { path }, async (input, call) => {
    const resource = await calendarsOf(call).read(input.path, component);
    return json(await pool.run(job, resource, call));
  });
}

function create(
  component: Component,
): (input: Fields & { calendar: string }, call: Call) => ReturnType<Tool["run"]> {
  return async (input, call) =>
    json({
      created: await calendarsOf(call).create(input.calendar, (uid) => newItem(component, uid, input)),
    });
}

function update(
  component: Component,
): (input: Fields & { path: string }, call: Call) => ReturnType<Tool["run"]> {
  return async (input, call) => {
    await calendarsOf(call).update(input.path, component, (data) => changedItem(component, data, input));
    return json({ updated: input.path });
  };
}

function remover(component: Component, description: string): Tool {
  return tool("changes", description, { path }, async (input, call) => {
    await calendarsOf(call).delete(input.path, component);
    return json({ deleted: input.path });
  });
}
