import { stat } from "node:fs/promises";
import { posix } from "node:path";
import { z } from "zod";
import { McptestError, messageOf, unlessMissing } from "../core/errors.js";
import { containerSchema, itemSchema } from "../core/manifest-schema.js";
import { evaluateSeeds } from "../core/seeds-module.js";
import { isTzName } from "../seeds/dates.js";
import { isSeed, SAFE_NAME } from "../seeds/own.js";
import type { ContainerSeed, Seed } from "../seeds/seed.js";

type Entry = Seed | ContainerSeed;

/** What only building can tell, so that a seed can be held against the manifest's schema. */
const AS_IF_BUILT = { preset: "", file: "", size: 0, sha256: "", sha1: "", attachments: [] };

/** @param seeds A module's path, or what such a module exports. */
export async function loadOwnSeeds(seeds: string | object, referenceDate: string): Promise<Entry[]> {
  const origin = typeof seeds === "string" ? seeds : "the option `seeds`";
  const mistake = (problem: string, cause?: unknown): McptestError =>
    new McptestError("config", `In ${origin}: ${problem}`, "See docs/own-data.md for an example.", { cause });
  if (typeof seeds === "string" && !(await unlessMissing(stat(seeds)))?.isFile())
    throw new McptestError("config", `\`seeds\` names ${seeds}, which is not a file.`, "Correct the path.");

  let entries: unknown;
  try {
    entries = await evaluateSeeds(seeds, referenceDate);
  } catch (error) {
    throw mistake(messageOf(error), error);
  }
  if (!Array.isArray(entries))
    throw mistake("expected a list of seeds, or a function that gives one, as the default export.");
  for (const [index, entry] of (entries as (Entry | undefined)[]).entries()) {
    const problem = typeof entry?.kind === "string" ? problemOf(entry) : "is not what a builder gives";
    const name = entry && Object.hasOwn(entry, "id") ? `"${(entry as Seed).id}"` : `entry ${index + 1}`;
    if (problem) throw mistake(`${name} ${problem}.`);
  }
  return entries as Entry[];
}

function problemOf(entry: Entry): string | undefined {
  const { error } = (isSeed(entry) ? itemSchema : containerSchema).safeParse({ ...entry, ...AS_IF_BUILT });
  const [issue] = error?.issues ?? [];
  if (issue) return `has a wrong \`${z.core.toDotPath(issue.path)}\`: ${issue.message}`;
  if (!isSeed(entry))
    return ["calendar", "addressbook"].includes(entry.kind) ? collectionProblem(entry.path) : undefined;
  // It becomes part of file names, URLs and a Message-ID.
  if (!/^[A-Za-z0-9][\w.-]{0,99}$/.test(entry.id))
    return "needs an id of at most 100 letters, digits, dots, - and _";
  const format = (entry.content as Seed["content"] | undefined)?.format;
  if (format === undefined) return "has no `content` with a `format`";
  if (!["event", "task", "contact"].includes(entry.kind)) return undefined;
  // Text written out by hand could hold a wrong VTIMEZONE, which Radicale takes up even where it refuses the item.
  const { content } = entry;
  if (format !== entry.kind || ("source" in content && content.source !== undefined))
    return `must be made with \`${entry.kind}()\` from fields alone. Put a file into the \`include\` folder instead`;
  if ("zone" in content && !isTzName(content.zone))
    return `has the zone "${content.zone}", which is no name of the tz database, such as Europe/London`;
  return collectionProblem(posix.dirname(entry.path));
}

function collectionProblem(name: string): string | undefined {
  if (SAFE_NAME.test(name)) return undefined;
  return `has the collection "${name}", whose name may have only letters a to z, digits, dots, - and _`;
}
