import { stat } from "node:fs/promises";
import { basename, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { McptestError, messageOf, unlessMissing } from "../core/support/errors.js";
import { containerSchema, itemSchema } from "../core/manifest/schema.js";
import { evaluateSeeds } from "../core/engine/fixtures/seeds-module.js";
import { describe, isObject, UNDATED } from "../seeds/calls.js";
import { expectationOf, type Content } from "../seeds/content/index.js";
import { withOneLineBreak } from "../seeds/content/line-breaks.js";
import { addDays, daysBetween } from "../seeds/dates.js";
import { STAND_IN_DAY } from "../seeds/defaults/calendar.js";
import { checkCalls, checkId } from "../seeds/input/builders.js";
import { check } from "../seeds/input/check.js";
import { content } from "../seeds/input/content.js";
import { prose } from "../seeds/input/text.js";
import { isSeed, SAFE_NAME } from "../seeds/own.js";
import * as builders from "../seeds/public.js";
import type { ContainerSeed, Seed } from "../seeds/seed.js";
import { ORIGINS } from "./unfit-text.js";

type Entry = Seed | ContainerSeed;

/** What only building can tell, so that a seed can be held against the manifest's schema. */
const AS_IF_BUILT = { preset: "", file: "", size: 0, sha256: "", sha1: "", attachments: [] };

const KIND = z.object({
  kind: z.enum([...itemSchema.options, ...containerSchema.options].map(({ shape }) => shape.kind.value)),
});
const collectionTexts = z.object({ title: prose, description: prose });
const noteAttachments = z.array(z.object({ name: z.string(), mediaType: z.string(), content }));

/** @param seeds A module's path, or what such a module exports. */
export async function loadOwnSeeds(seeds: string | object, referenceDate: string): Promise<Entry[]> {
  if (typeof seeds === "string" && !(await unlessMissing(stat(seeds)))?.isFile())
    throw new McptestError("config", `\`seeds\` names ${seeds}, which is not a file.`, "Correct the path.");
  try {
    const entries = await evaluateSeeds(seeds, referenceDate);
    if (!Array.isArray(entries))
      throw new Error(
        `expected a list of seeds, or a function that gives one, as the default export, which is ${describe(entries)}.`,
      );
    return entries.map((entry, index) => checked(entry, `entry ${index + 1}`, referenceDate));
  } catch (cause) {
    const origin = typeof seeds === "string" ? seeds : "the option `seeds`";
    const line = typeof seeds === "string" ? lineIn(seeds, cause) : "";
    const message = `In ${origin}${line}: ${problemOf(cause)}`;
    throw new McptestError("config", message, "See docs/own-data.md for an example.", { cause });
  }
}

/** jiti turns an import of what does not exist into a TypeError at the call. */
function problemOf(error: unknown): string {
  const [, name] = /^\(0 ?, _\w+\.(\w+)\) is not a function/.exec(messageOf(error)) ?? [];
  if (name === undefined) return messageOf(error);
  return `\`${name}\` is not exported where it is imported from. mcptest/seeds has ${Object.keys(builders).join(", ")}.`;
}

/** No seed is known yet where the module's own code fails, or a helper such as `addDays`. */
function lineIn(module: string, error: unknown): string {
  const stack = (error instanceof Error && error.stack) || "";
  const [, line] = /^(\d+):/.exec(stack.split(`${basename(module)}:`)[1] ?? "") ?? [];
  return line ? `, line ${line}` : "";
}

/** The entry as it is stored. Throws a plain error that names it and its wrong field. */
export function checked(given: unknown, place: string, referenceDate: string): Entry {
  checkCalls(given, place);
  if (!isObject(given) || typeof given.kind !== "string") {
    const advice = Array.isArray(given) ? "Write ... before it" : "Write file(…), mail(…) or another";
    throw new Error(`${place} is not what a builder gives: it is ${describe(given)}. ${advice}.`);
  }
  // A user may change what a builder gives, or write an entry by hand.
  const entry = given as Entry;
  if (isSeed(entry)) checkId(entry.id, entry.kind);
  const subject = isSeed(entry) ? `"${entry.id}"` : place;
  check(subject, KIND, entry);
  check<unknown>(subject, isSeed(entry) ? itemSchema : containerSchema, { ...entry, ...AS_IF_BUILT });
  if (entry.kind === "calendar" || entry.kind === "addressbook") check(subject, collectionTexts, entry);
  const result = isSeed(entry) ? withContentChecked(subject, entry, referenceDate) : entry;
  const problem = davProblem(result) ?? markerProblem(result);
  if (problem) throw new Error(`${subject} ${problem}.`);
  return result;
}

function withContentChecked(subject: string, seed: Seed, referenceDate: string): Seed {
  const stored = (given: Content, field: string): Content => {
    const own = withOneLineBreak(check(subject, content, given, "content"));
    ORIGINS.set(own, { id: seed.id, field });
    return own;
  };
  // The builders of the other kinds take the content's fields as their own.
  const own = stored(datedContentOf(seed, referenceDate), seed.kind === "file" ? "content" : "");
  const result = { ...seed, content: own, expect: expectFor(own, seed) };
  if (result.kind !== "note") return result;
  check(subject, noteAttachments, result.attachments, "attachments");
  const attachments = result.attachments.map((copy, index) => ({
    ...copy,
    content: stored(copy.content, `attachments[${index}].content`),
  }));
  return { ...result, attachments };
}

function datedContentOf(seed: Seed, referenceDate: string): Content {
  const { content } = seed;
  if (!(UNDATED in seed) || content.format !== "event") return content;
  const days = daysBetween(STAND_IN_DAY, referenceDate);
  return { ...content, start: addDays(content.start, days), end: addDays(content.end, days) };
}

/** What the builder has derived from the content as typed, it derives anew. What the user has written stays. */
function expectFor(stored: Content, { content: typed, expect }: Seed): Seed["expect"] {
  if (stored.format === "joined") return expect;
  const [before, after] = [expectationOf(typed), expectationOf(stored)];
  if (before.type !== expect.type) return expect;
  const derived = Object.entries(before).filter(([key, value]) =>
    isDeepStrictEqual(Reflect.get(expect, key), value),
  );
  return { ...expect, ...Object.fromEntries(derived.map(([key]) => [key, Reflect.get(after, key)])) };
}

/** `check` would blame a server that does not show it. */
function markerProblem(entry: Entry): string | undefined {
  if (!isSeed(entry) || entry.marker === undefined || entry.content.format === "copy") return undefined;
  const rest = JSON.stringify({ ...entry, id: "", about: "", marker: "" });
  if (rest.includes(JSON.stringify(entry.marker).slice(1, -1))) return undefined;
  return `has a wrong \`marker\`: "${entry.marker}" is nowhere in the item. Write it into its text too`;
}

function davProblem(entry: Entry): string | undefined {
  if (entry.kind === "calendar" || entry.kind === "addressbook") return collectionProblem(entry.path);
  if (entry.kind !== "event" && entry.kind !== "task" && entry.kind !== "contact") return undefined;
  // Text written out by hand could hold a wrong VTIMEZONE, which Radicale takes up even where it refuses the item.
  const { content } = entry;
  if (content.format !== entry.kind || ("source" in content && content.source !== undefined))
    return `must be made with \`${entry.kind}()\` from fields alone. Put a file into the \`include\` folder instead`;
  return collectionProblem(posix.dirname(entry.path));
}

function collectionProblem(name: string): string | undefined {
  if (SAFE_NAME.test(name)) return undefined;
  return `has the collection "${name}", whose name may have only letters a to z, digits, dots, - and _`;
}
