// What `mcptest/seeds` exports: the builders that our own seeds are made with, for callers that no compiler checks.
import * as build from "./builders.js";
import { demand, isObject, noting, UNDATED } from "./calls.js";
import { withOneLineBreak } from "./content/line-breaks.js";
import * as plain from "./content/plain.js";
import * as dates from "./dates.js";
import {
  completeEvent,
  completeTask,
  hasNoTime,
  type EventFields,
  type TaskFields,
} from "./defaults/calendar.js";
import { completeContact, completeFile, completeMail, completeNote } from "./defaults/others.js";
import type { ContactFields, FileFields, MailFields, NoteFields } from "./defaults/others.js";
import type { OwnSeeds, SeedOf } from "./seed.js";

export type { Content } from "./content/index.js";
export type { FileContent } from "./defaults/loose.js";
export type { Time } from "./defaults/times.js";
export type { ContainerSeed, OwnSeeds, Seed, SeedOf } from "./seed.js";
export type { ContactFields, EventFields, FileFields, MailFields, NoteFields, TaskFields };

/** For a builder whose argument at this index is its fields. Anything but an object stays, to be named later. */
function completing(
  index: number,
  complete: (id: string, fields: never) => object,
): (given: unknown[]) => unknown[] {
  return (given) => {
    const { [index]: fields = {} } = given;
    const before = Array.from({ length: index }, (_, at) => given[at]);
    return [...before, isObject(fields) ? complete(given[0] as string, fields as never) : fields];
  };
}

export const file = noting(
  "file",
  build.file,
  completing(2, (id, given: FileFields) => {
    const fields = completeFile(id, given);
    return { ...fields, content: withOneLineBreak(fields.content) };
  }),
) as (id: string, path: string, fields?: FileFields) => SeedOf<"file">;

export const mail = noting(
  "mail",
  build.mail,
  completing(2, (id, given: MailFields) => withOneLineBreak(completeMail(id, given))),
) as (id: string, mailbox: string, fields?: MailFields) => SeedOf<"mail">;

const datedEvent = noting(
  "event",
  build.event,
  completing(1, (id, given: EventFields) => withOneLineBreak(completeEvent(id, given))),
) as (id: string, fields?: EventFields) => SeedOf<"event">;

export const event: typeof datedEvent = (id, fields) => ({
  ...datedEvent(id, fields),
  ...(hasNoTime(fields ?? {}) && { [UNDATED]: true }),
});

export const task = noting(
  "task",
  build.task,
  completing(1, (id, given: TaskFields) => withOneLineBreak(completeTask(id, given))),
) as (id: string, fields?: TaskFields) => SeedOf<"task">;

export const contact = noting(
  "contact",
  build.contact,
  completing(1, (id, given: ContactFields) => withOneLineBreak(completeContact(id, given))),
) as (id: string, fields?: ContactFields) => SeedOf<"contact">;

export const note = noting("note", build.note, completing(2, completeNote)) as (
  id: string,
  notebook: string,
  fields?: NoteFields,
) => SeedOf<"note">;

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
