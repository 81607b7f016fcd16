import iconv from "iconv-lite";
import type { Expect, ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { collapse, leavesOf, some } from "../text.js";
import { forbidAbsent, passagesOf, requirePassages } from "./items.js";

const DELETION_MARK = /~~|<del|<s>|\[-|\{--|delet|remov|moved/i;
const MARK_REACH = 24;

/** A file that is text, as it is or as what it says. */
export function judgeText(reply: Reply, { expect, marker, deliveredAsFile }: Item, bytes: Buffer): string {
  const charset = ("charset" in expect && expect.charset) || "utf-8";
  const source = iconv.decode(bytes, charset);
  const lines = source.split("\n");
  const isVerbatim = lines.every((line) => reply.holds(line));
  // The source of a card or a mail has all that a reader has to decode.
  if (isVerbatim && (deliveredAsFile !== undefined || expect.type === "mail")) return "The same text.";
  forbidAbsent(reply, expect);
  if (isVerbatim) return "The same text.";
  if (expect.type === "data" && expect.syntax === "csv") return judgeTable(reply, expect.value as string[][]);
  if (expect.type === "mail") requirePassages(reply, marker ? [marker] : expect.text);
  else requirePassages(reply, expect.type === "image" ? lines : passagesOf(expect));
  return "The text.";
}

function judgeTable(reply: Reply, rows: readonly string[][]): string {
  const plain = collapse(reply.text.replace(/<br ?\/?>/g, " ").replace(/\\([|\\])/g, "$1"));
  const missing = rows.flat().filter((cell) => !reply.holds(cell) && !plain.includes(collapse(cell)));
  requirePassages(reply, missing);
  const [form = ""] = reply.forms;
  const table = form.split("\n").filter((line) => /^\s*\|/.test(line) && !/^[\s|:-]+$/.test(line));
  const widths = table.map(
    (line) =>
      line
        .replace(/\\./g, "")
        .trim()
        .replace(/^\||\|$/g, "")
        .split("|").length,
  );
  const columns = rows[0]?.length ?? 0;
  // A table may number its rows.
  const isEven = widths.every((width) => width === widths[0] && [columns, columns + 1].includes(width));
  if (!isEven || table.some((line) => !/\|\s*$/.test(line)))
    throw new Failure(
      `The table's rows have ${widths.join(", ")} cells.`,
      `${rows.length} rows of ${columns}`,
      reply,
    ).because("A table loses its columns in Markdown.");
  return "Each cell.";
}

export function judgeDocument(reply: Reply, expect: Expect): string {
  forbidAbsent(reply, expect);
  if (expect.type !== "document") {
    requirePassages(reply, passagesOf(expect));
    return "The text.";
  }
  const { once = [], deleted = [] } = expect;
  // A deletion that is marked in place breaks up the paragraph around it.
  const isBrokenUp = (passage: string): boolean =>
    deleted.length > 0 && once.some((text) => passage.includes(text));
  requirePassages(reply, [...passagesOf(expect).filter((passage) => !isBrokenUp(passage)), ...once]);
  const text = collapse(reply.forms[0] ?? "");
  const wrong = [
    ...once.filter((passage) => unmarked(text, passage) > 1),
    ...deleted.filter((passage) => !once.includes(passage) && unmarked(text, passage) > 0),
  ];
  if (wrong.length > 0)
    throw new Failure(
      `The reply has ${some(wrong)} too often.`,
      "Each text once, and a deleted one only as marked",
      reply,
    ).because("A document's text is doubled, or its deleted text is shown as live.");
  return "The text.";
}

/** How often the text has the passage with no mark of deletion before it. */
function unmarked(text: string, passage: string): number {
  const before = text.split(collapse(passage)).slice(0, -1);
  const isOpen = (part: string): boolean => DELETION_MARK.test(part.slice(-MARK_REACH));
  return before.filter((part) => !isOpen(part)).length;
}

/** Its names, or its members' text too. */
export function judgeArchive(reply: Reply, archive: ExpectOf<"archive">): string {
  forbidAbsent(reply, archive);
  const { members, nameCharset } = archive;
  const texts = members.map(({ text }) => text).filter((text) => /\S/.test(text));
  const hasText = texts.some((text) => reply.holds(text));
  if (nameCharset === undefined) requirePassages(reply, leavesOf(members.map(({ path }) => path)));
  // Where the names may be garbled, their ASCII ends still show that the entries were read.
  else if (hasText) requirePassages(reply, texts);
  else
    requirePassages(
      reply,
      members.map(({ path }) => /\.\w+$/.exec(path)?.[0] ?? ""),
    );
  return hasText ? "The text." : "The names.";
}
