// What `mcptest/seeds` exports: the builders that our own seeds are made with, for callers that no compiler checks.
import * as build from "./builders.js";
import { demand, isObject, noting } from "./calls.js";
import { withOneLineBreak } from "./content/line-breaks.js";
import * as plain from "./content/plain.js";
import * as dates from "./dates.js";
import type { OwnSeeds } from "./seed.js";

export type { Content } from "./content/index.js";
export type { ContainerSeed, OwnSeeds, Seed, SeedOf } from "./seed.js";

const inFields = (value: unknown): unknown => (isObject(value) ? withOneLineBreak(value) : value);
const inContent = (value: unknown): unknown =>
  isObject(value) ? { ...value, content: withOneLineBreak(value.content) } : value;

export const file = noting("file", build.file, inContent);
export const mail = noting("mail", build.mail, inFields);
export const event = noting("event", build.event, inFields);
export const task = noting("task", build.task, inFields);
export const contact = noting("contact", build.contact, inFields);
export const note = noting("note", build.note);
export const notebook = noting("notebook", build.notebook);
export const edge = noting("edge", build.edge);
export const inCollection = noting("inCollection", build.inCollection);
export const attach = noting("attach", build.attach);
export const text = noting("text", plain.text);
export const csv = noting("csv", plain.csv);
export const json = noting("json", plain.json);

export function lines(...rows: string[]): string {
  for (const row of rows)
    demand("lines", ["string", "number"].includes(typeof row), row, "each line as a text of its own");
  return plain.lines(...rows);
}

/** Keeps the time of day, if there is one. */
export function addDays(time: string, days: number): string {
  const isTime = typeof time === "string" && /^\d{4}-\d\d-\d\d/.test(time) && dates.isReal(time.slice(0, 10));
  demand("addDays", isTime, time, "YYYY-MM-DD or YYYY-MM-DDTHH:MM");
  demand("addDays", Number.isInteger(days) && Math.abs(days) < 1e6, days, "a whole number of days");
  return dates.addDays(time, days);
}

/** The target of a Markdown link to another note. */
export const noteLink: typeof build.noteLink = (id) => {
  demand("noteLink", typeof id === "string", id, "the note's id");
  return build.noteLink(id);
};

/** The target of a Markdown link to a file that the note attaches. */
export const attachmentLink: typeof build.attachmentLink = (seed) => {
  demand("attachmentLink", isObject(seed), seed, "what `file()` gives");
  return build.attachmentLink(seed);
};

/** Gives its argument back, with the types checked. */
export function defineSeeds(seeds: OwnSeeds): OwnSeeds {
  return seeds;
}
