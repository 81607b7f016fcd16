// Which tools could perform an operation, and with which arguments.
import type { Mapping } from "../../project/config/connector-schema.js";
import { placeholdersIn } from "../mapping/placeholders.js";
import type { Subject } from "../mapping/subjects.js";
import { formsOf, settledForms, type Goal } from "./forms.js";
import type { Intent } from "./intent.js";
import { isMailWrite } from "./mail.js";
import { argumentsOf, isNeeded, type Parameter } from "./parameters.js";
import { FIELDS, roleOf, rolesFor, type Role } from "./roles.js";
import { NARROWING, nounOf, type Noun } from "./vocabulary.js";

export interface Slot {
  readonly parameter: Parameter;
  readonly role?: Role;
  readonly forms: readonly unknown[];
}

export interface Candidate {
  readonly intent: Intent;
  readonly slots: readonly Slot[];
}

/** Of one tool for one operation. */
const MOST_VARIANTS = 24;

/** A list may be named after what holds the items, as `list_folder` is. */
const HOLDERS: Record<Subject, Noun[]> = {
  events: ["calendar"],
  tasks: [],
  contacts: ["addressbook"],
  files: ["folder"],
  notes: ["notebook", "folder"],
  mail: ["folder"],
};

/** The likeliest first. */
export function candidatesFor(intents: readonly Intent[], goal: Goal): Candidate[] {
  const cost = ({ intent: { tool, extras, verb, noun }, slots }: Candidate): number =>
    (/deprecated/i.test(tool.description ?? "") ? 8 : 0) +
    (goal.operation.startsWith("attachments.") && noun !== "attachments" ? 8 : 0) +
    extras.length * 2 +
    (verb === goal.verb ? 0 : 1) -
    slots.length / 100;
  return intents
    .filter((intent) => isAbout(intent, goal))
    .flatMap((intent) => {
      const slots = slotsOf(intent, goal);
      return slots && suffices({ intent, slots }, goal) ? [{ intent, slots }] : [];
    })
    .sort((a, b) => cost(a) - cost(b));
}

function isAbout(intent: Intent, goal: Goal): boolean {
  const { noun, verb, extras, words, summary } = intent;
  const { subject, operation } = goal;
  const ofMail = isMailWrite(intent, goal.verb);
  if (ofMail !== undefined) return ofMail;
  if (["create", "update", "delete"].includes(goal.verb)) {
    // No write is tried, so its name must leave no doubt.
    const puts =
      verb === "put" && (goal.verb === "create" || (goal.verb === "update" && subject === "files"));
    const overwrites = verb === "create" && operation === "files.update" && /overwrit/i.test(summary);
    return (verb === goal.verb || puts || overwrites) && noun === subject && extras.length === 0;
  }
  // A list of mail has no more than the headers anyway.
  const narrows = (word: string): boolean =>
    NARROWING.test(word) && !(/^mail\.(list|search)/.test(operation) && /^(meta|header)/.test(word));
  if (extras.some((word) => narrows(word) || nounOf(word) === "other")) return false;
  if (operation.startsWith("attachments."))
    return noun === "attachments" || (goal.verb === "list" && noun === subject && verb === "read");
  if (goal.verb === "read" ? verb !== "read" : verb === undefined) return false;
  const listsHolders = words.some((word) => nounOf(word) === noun && word.endsWith("s"));
  return (
    noun === undefined ||
    noun === subject ||
    (goal.verb !== "read" && HOLDERS[subject].includes(noun) && !listsHolders)
  );
}

/** Undefined if the tool needs an argument for which we have no value. */
function slotsOf({ parameters }: Intent, goal: Goal): Slot[] | undefined {
  const { subject, verb, operation } = goal;
  const wanted = rolesFor(subject, verb, operation.startsWith("attachments."));
  const taken = new Map<Role, Parameter>();
  const byNeed = parameters.toSorted(
    (a, b) => Math.sign(a.optionalAt) - Math.sign(b.optionalAt) || vagueness(a) - vagueness(b),
  );
  for (const parameter of byNeed) {
    const role = roleOf(parameter, subject, wanted);
    if (role && !taken.has(role) && fitsType(parameter, role, subject)) taken.set(role, parameter);
  }
  const roles = [...taken.keys()];
  const filled = [...taken]
    .map(([role, parameter]) => ({ parameter, role, forms: formsOf(parameter, role, roles, goal) }))
    .filter(({ forms }) => forms.some((form) => form !== undefined));
  const given = filled.map(({ parameter }) => parameter);
  const slots = parameters.flatMap((parameter): Slot[] => {
    const slot = filled.find((one) => one.parameter === parameter);
    if (slot) return [slot];
    if (!isNeeded(parameter, given)) return [];
    const isZone = roleOf(parameter, subject, wanted) === "timeZone";
    return [{ parameter, forms: isZone ? ["UTC"] : settledForms(parameter) }];
  });
  return slots.every(({ forms }) => forms.length > 0) ? slots : undefined;
}

/** Of two arguments with one role, `query` goes before `name`, and `calendar` before `calendars`. */
function vagueness({ words, path }: Parameter): number {
  return Number(/^(text|name|filter)$/.test(words.join(" "))) + Number(path.includes(0));
}

function fitsType({ type }: Parameter, role: Role, subject: Subject): boolean {
  if (["limit", "daysBack", "daysAhead"].includes(role)) return /integer|number/.test(type);
  if (role === "item" && subject === "mail") return /string|integer|number/.test(type);
  if (role === "allDay") return type === "boolean";
  return (
    type === "string" || ["confirm", "dryRun", "everything", "attachment", "flag", "switch"].includes(role)
  );
}

/** Whether the arguments say enough for the operation, so that a write cannot hit more than its one item. */
function suffices({ intent, slots }: Candidate, { operation, subject, verb }: Goal): boolean {
  const has = (...roles: Role[]): boolean => slots.some(({ role }) => role && roles.includes(role));
  const namesItem = slots.some(({ forms }) =>
    placeholdersIn(forms).some(
      (name) => /^(item\.(?!etag)|path$)/.test(name) || (name === "name" && subject === "files"),
    ),
  );
  if (operation === "attachments.read") return has("attachment") || (subject === "notes" && namesItem);
  if (operation === "attachments.list") return namesItem && !has("attachment");
  if (verb === "search") return has("query");
  if (verb === "list") {
    if (subject === "files") return has("path", "folder") && intent.verb === "list";
    const isRelative = /\b(today|upcoming|next|recent|heute)\b/i.test(intent.summary);
    if (subject === "events") return has("start", "daysAhead") || (!isRelative && intent.verb !== "search");
    return (
      intent.verb !== "search" ||
      (has("notebook", "addressbook", "folder") &&
        !intent.parameters.some((one) => roleOf(one, subject, ["query"])))
    );
  }
  if (verb === "read" || verb === "delete" || verb === "flag") return namesItem;
  if (verb === "move") return namesItem && has("destination");
  if (verb === "send") return has("to") && has("subject") && has("body");
  if (verb === "update") return namesItem && has(...FIELDS[subject]);
  if (subject === "files") return namesItem && has("content");
  return has("title", "name", "familyName") && (subject !== "events" || has("start"));
}

/** The ways to fill the arguments, those with the likeliest forms first. */
export function variantsOf({ slots }: Candidate): unknown[][] {
  const start = slots.findIndex(({ role }) => role === "start");
  const end = slots.findIndex(({ role }) => role === "end");
  const sum = (picks: readonly number[]): number => picks.reduce((a, b) => a + b, 0);
  return slots
    .reduce<number[][]>(
      (all, { forms }) => all.flatMap((picks) => forms.map((_, index) => [...picks, index])),
      [[]],
    )
    .filter((picks) => start < 0 || end < 0 || picks[start] === picks[end])
    .sort((a, b) => sum(a) - sum(b))
    .slice(0, MOST_VARIANTS)
    .map((picks) => slots.map(({ forms }, index) => forms[picks[index] ?? 0]));
}

/** @param values One for each slot. */
export function mappingOf({ intent, slots }: Candidate, values: readonly unknown[]): Mapping {
  const given = slots.flatMap(({ parameter }, index) =>
    values[index] === undefined ? [] : [[parameter, values[index]] as const],
  );
  return { tool: intent.tool.name, ...(given.length > 0 && { args: argumentsOf(given) }) };
}
