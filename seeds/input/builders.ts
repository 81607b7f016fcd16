// What each builder of `mcptest/seeds` takes.
import { z } from "zod";
import { messageOf } from "../../core/support/errors.js";
import { expectSchema } from "../../core/manifest/expect/index.js";
import { note as noteExpect } from "../../core/manifest/expect/note.js";
import { KINDS } from "../../core/manifest/kinds.js";
import { CALL, describe, isObject, type Call } from "../calls.js";
import { SAFE_NAME } from "../own.js";
import { check, distinct, fields, oneOf, pick, refuse, write } from "./check.js";
import { attachments, content, MAIL_WITH_ATTACHMENTS } from "./content.js";
import { CONTACT, EVENT, messageId, statusAgrees, TASK, withTimesAgreed } from "./personal.js";
import { matching, mediaType, path, unicode } from "./text.js";
import { instant, zone } from "./times.js";

/** It becomes part of file names, URLs and a Message-ID. */
export function checkId(id: unknown, builder: string): void {
  if (typeof id !== "string")
    throw new Error(
      `\`${builder}()\` needs an id in quotes as its first argument, which is ${describe(id)}.`,
    );
  if (!/^[A-Za-z0-9][\w.-]{0,99}$/.test(id))
    throw new Error(`${JSON.stringify(id)} needs an id of at most 100 letters, digits, dots, - and _.`);
}

const LABEL = { about: unicode, marker: unicode.optional() };
const DAV = {
  ...LABEL,
  uid: matching(z.string(), SAFE_NAME, "only letters, digits, dots, @, - and _").optional(),
};

/** A builder has put other fields in the place of these. They are here for the list of fields in a message. */
const shortForms = (...names: string[]): object =>
  Object.fromEntries(names.map((name) => [name, z.undefined().optional()]));

const fileFields = fields({
  ...LABEL,
  content,
  expect: oneOf(
    "type",
    Object.fromEntries(expectSchema.options.map((shape) => [shape.shape.type.value, shape])),
  ).optional(),
  mediaType: mediaType.optional(),
  modified: instant.optional(),
  absent: z.array(unicode).optional(),
  mayRefuse: unicode.optional(),
}).refine(({ content, expect }) => expect !== undefined || content.format !== "joined", {
  path: ["expect"],
  error: "it is missing. Write one, since joined content does not tell it",
});

const FLAGS = 'Maildir letters, such as "FS" for flagged and seen, or "" for none';
const COMPOSED_MAIL = {
  ...LABEL,
  flags: matching(z.string({ error: write(FLAGS) }), /^[DFPRSTa-z]*$/, FLAGS),
  ...MAIL_WITH_ATTACHMENTS,
  ...shortForms("text"),
  messageId: messageId.optional(),
  source: content.optional(),
};
const composedMail = fields(COMPOSED_MAIL);

/** Beside a `source` the fields only say what to expect, so no limit of the composer's holds for them. */
const anybody = fields({ name: unicode, address: unicode });
const writtenMail = fields({
  ...COMPOSED_MAIL,
  from: anybody,
  to: z.array(anybody),
  cc: z.array(anybody).optional(),
  subject: unicode,
  messageId: unicode.optional(),
  inReplyTo: unicode.optional(),
  attachments: attachments(unicode).optional(),
});
const mailFields = pick((value) => (isObject(value) && value.source ? writtenMail : composedMail));

const noteFields = fields({
  ...LABEL,
  title: unicode,
  body: unicode,
  created: instant,
  modified: instant.optional(),
  todo: fields({ due: instant.optional(), completed: instant.optional() }).optional(),
  trashed: instant.optional(),
  tags: z.array(matching(unicode, /\S/, "a word")).optional(),
  attachments: distinct(attachments(path), "name").optional(),
  expect: noteExpect.partial().optional(),
});

function seedOf(...kinds: string[]): z.ZodType {
  const wanted = `what ${kinds.map((kind) => `\`${kind}()\``).join(" or ")} gives`;
  return z.custom((seed) => isObject(seed) && kinds.includes(seed.kind as string), { error: write(wanted) });
}

/** JSON would write null or {} for anything else, and say nothing. */
const jsonValue: z.ZodType = pick((value) => {
  if (Array.isArray(value)) return z.array(jsonValue);
  if (isObject(value)) return z.object({}).catchall(jsonValue.optional());
  const isKept = value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value);
  return isKept ? z.unknown() : refuse("a text, a number, true, false, null, a list or an object");
});

const row = pick((value) => (typeof value === "number" ? z.number() : unicode));

/** The arguments after any id, by the names that a message gives them. The fields need no name. */
const ARGUMENTS: Record<string, Record<string, z.ZodType>> = {
  file: { path, "": fileFields },
  mail: { mailbox: path, "": mailFields },
  event: {
    "": withTimesAgreed(fields({ ...DAV, ...EVENT, ...shortForms("minutes"), zone: zone.optional() })),
  },
  task: { "": fields({ ...DAV, ...TASK, zone: zone.optional() }).superRefine(statusAgrees) },
  contact: { "": fields({ ...DAV, ...shortForms("name", "email", "phone"), ...CONTACT }) },
  note: { notebook: path, "": noteFields },
  notebook: { path },
  edge: { seed: seedOf(...KINDS) },
  inCollection: { collection: z.string(), seed: seedOf("event", "task", "contact") },
  attach: { seed: seedOf("file"), name: unicode.optional() },
  text: { rows: z.array(row) },
  csv: {
    rows: z.array(z.array(unicode)),
    delimiter: matching(z.string(), /^[^"\r\n]+$/, "one with no quote or line break").optional(),
  },
  json: { value: jsonValue },
};

/**
 * Checks every call that went into the value, the innermost first.
 * @param place Where a helper stands, since it has no id of its own.
 */
export function checkCalls(value: unknown, place: string, seen = new Set<unknown>()): void {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || seen.has(value)) return;
  seen.add(value);
  const call = (value as { [CALL]?: Call })[CALL];
  if (call) checkCall(call, place, seen);
  for (const member of Object.values(value)) checkCalls(member, place, seen);
}

function checkCall({ builder, given, failure }: Call, place: string, seen: Set<unknown>): void {
  const hasId = KINDS.some((kind) => kind === builder);
  if (hasId) checkId(given[0], builder);
  const subject = hasId ? `"${given[0] as string}"` : `\`${builder}()\` in ${place}`;
  // By name, since a module of seeds has its own copy of the class.
  if (failure instanceof Error && failure.name === "WrongField")
    throw new Error(`${subject} ${failure.message}.`);
  checkCalls(given, hasId ? subject : place, seen);
  const values = builder === "text" ? [given] : given.slice(hasId ? 1 : 0);
  for (const [index, [name, schema]] of Object.entries(ARGUMENTS[builder] ?? {}).entries())
    check(subject, schema, values[index], ...(name ? [name] : []));
  if (failure) throw new Error(`${subject} cannot be made: ${messageOf(failure)}.`, { cause: failure });
}
