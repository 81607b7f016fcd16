import type { Expect } from "../../core/expect-schema.js";
import type { Item } from "../../core/manifest-schema.js";
import { Failure } from "../check.js";
import type { Reply } from "../client/reply.js";
import { signsOf, titleOf } from "../subjects.js";
import { leavesOf, some } from "../text.js";

/** A shorter title could be a word of the server's own. */
const TELLING_LENGTH = 12;
const STACK_TRACE = /Traceback \(most recent call last\)|^\s+at .*[\w>]:\d+(:\d+)?\)?$|^goroutine \d+ \[/m;

export function shows(reply: Reply, item: Item): boolean {
  return signsOf(item).some((sign) => reply.reveals(sign));
}

export function requireItems(reply: Reply, items: readonly Item[]): void {
  const missing = items.filter((item) => !shows(reply, item));
  if (missing.length === 0) return;
  const detail = `The reply lacks ${some(missing.map(({ id }) => id))}.`;
  throw new Failure(detail, `The marker or title of each: ${some(missing.map(titleOf))}`, reply);
}

/** @param wanted Items that belong in the reply, and may mention the others. */
export function forbidItems(reply: Reply, others: readonly Item[], wanted: readonly Item[]): void {
  const allowed = leavesOf(wanted).join("\n");
  const extra = others.filter((item) =>
    [item.marker ?? "", titleOf(item)].some(
      (sign) =>
        (sign === item.marker || sign.length >= TELLING_LENGTH) &&
        reply.reveals(sign) &&
        !allowed.includes(sign),
    ),
  );
  if (extra.length > 0)
    throw new Failure(
      `The reply also has ${some(extra.map(({ id }) => id))}.`,
      "Only what was asked for",
      reply,
    );
}

export function requirePassages(reply: Reply, passages: readonly string[]): void {
  const missing = passages.filter((passage) => !reply.holds(passage));
  if (missing.length > 0) throw new Failure("The reply lacks some of the text.", some(missing), reply);
}

export function forbidStackTrace(reply: Reply): void {
  if (STACK_TRACE.test(reply.text))
    throw new Failure("The reply holds a stack trace.", "A plain message", reply);
}

export function requireRefusal(reply: Reply, what: string): string {
  const expected = "A refusal. If the server reports errors as ordinary text, set `errorText`";
  if (!reply.refusal) throw new Failure(`The server accepted ${what}.`, expected, reply);
  forbidStackTrace(reply);
  return `Refused with ${reply.refusal}.`;
}

/** The text that any correct reader gives, however it lays it out. */
export function passagesOf(expect: Expect): string[] {
  const words = (values: unknown): string[] => leavesOf(values).filter((leaf) => /\p{L}/u.test(leaf));
  switch (expect.type) {
    case "text":
      return expect.text.split("\n");
    case "note":
      return expect.body.split("\n");
    case "data":
      return words(expect.value);
    case "markup":
    case "pdf":
      return expect.text;
    case "document":
      return [...expect.headings.map(({ text }) => text), ...expect.paragraphs, ...words(expect.tables)];
    case "spreadsheet":
      return words(expect.sheets.map(({ cells }) => cells));
    case "presentation":
      return expect.slides.flatMap(({ title, text }) => [title, ...text]);
    case "archive":
      return expect.members.map(({ path }) => path);
    case "mail":
      return [expect.subject, expect.from.address, ...expect.text];
    case "event":
      return [expect.summary, ...expect.description.split("\n"), expect.location ?? ""];
    case "task":
      return [expect.summary, ...expect.description.split("\n")];
    case "contact":
      return [expect.fullName, ...expect.emails, ...expect.phones];
    default:
      return [];
  }
}
