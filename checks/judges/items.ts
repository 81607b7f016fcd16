import type { Expect } from "../../core/manifest/expect/index.js";
import { Failure } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { leavesOf, some } from "../text.js";

const STACK_TRACE = /Traceback \(most recent call last\)|^\s+at .*[\w>]:\d+(:\d+)?\)?$|^goroutine \d+ \[/m;

export const NOT_FOUND =
  /\bnot (be )?found|\bno such\b|\bno (\w+ ){1,3}found|(not|n't) (exist|find)|\bfound\W+false|\b404\b|\bENOENT|\bnicht gefunden|\bexistiert nicht|\bkeine?n? (\S+ ){1,3}gefunden/i;

export function requirePassages(reply: Reply, passages: readonly string[]): void {
  const missing = passages.filter((passage) => !reply.holds(passage));
  if (missing.length > 0)
    throw new Failure("The reply lacks some of the text.", some(missing), reply).because(
      "A part of an item's text is missing or garbled.",
    );
}

/** @param text The part of the reply that is about the item. */
export function forbidAbsent(reply: Reply, { absent = [] }: Expect, text = reply.forms.join("\n")): void {
  const shown = absent.filter((passage) => text.includes(passage));
  if (shown.length > 0)
    throw new Failure(
      `The reply has ${some(shown)}, which only a faulty reader shows.`,
      "None of it",
      reply,
    ).because("An item is decoded wrongly, so that the reply has text which it does not say.");
}

export function forbidStackTrace(reply: Reply): void {
  if (STACK_TRACE.test(reply.text))
    throw new Failure("The reply holds a stack trace.", "A plain message", reply).because(
      "An error comes with a stack trace.",
    );
}

export function requireRefusal(reply: Reply, what: string): string {
  const expected = "A refusal. If the server reports errors as ordinary text, set `errorText`";
  if (!reply.refusal)
    throw new Failure(`The server accepted ${what}.`, expected, reply).because(`The server accepts ${what}.`);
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
      // A reader may turn a clipped page into text, so a line of tags alone need not show.
      return expect.body.split("\n").filter((line) => !/^\s*(<[^<>]+>\s*)+$/.test(line));
    case "data":
      return words(expect.value);
    case "markup":
      return expect.text;
    case "pdf":
      return [...expect.text, ...(expect.fields ?? []).flatMap(({ value }) => value.split(/[\r\n]+/))];
    case "document":
      return [
        ...expect.headings.map(({ text }) => text),
        ...expect.paragraphs,
        ...(expect.textBoxes ?? []),
        ...words(expect.tables),
      ];
    case "spreadsheet":
      // A number or a date may be shown in any format.
      return expect.sheets
        .flatMap(({ cells }) => Object.values(cells))
        .filter((cell): cell is string => typeof cell === "string" && !/^\d{4}-\d\d-\d\d$/.test(cell));
    case "presentation":
      return expect.slides.flatMap(({ title, text }) => [title, ...text]);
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
