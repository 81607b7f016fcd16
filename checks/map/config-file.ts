// Adds a connector to the config, and leaves the rest of the file as it is.
import { realpath, stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, parseDocument, type Document } from "yaml";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import { isRecord } from "../../core/support/json.js";
import { LIMIT_BYTES } from "../../core/support/shared-file.js";
import { encodeText, lineEndOf, readTextFile } from "../../core/support/text-file.js";
import { indented } from "./render.js";

/** @param entry What `render` gave. */
export async function addToConfig(path: string, entry: string): Promise<void> {
  const real = await unlessMissing(realpath(path));
  if (real === undefined) return writeAtomically(path, withEntry("", entry, path));
  const [file, { mode, uid, gid }] = [await readTextFile(real, LIMIT_BYTES), await stat(real)];
  const text = withEntry(file.text.replaceAll("\r\n", "\n"), entry, path).replaceAll(
    "\n",
    lineEndOf(file.text),
  );
  const owner = process.getuid?.() === 0 ? { uid, gid } : undefined;
  await writeAtomically(real, encodeText({ ...file, text }), { mode: mode & 0o777, owner });
}

export function withEntry(text: string, entry: string, path: string): string {
  const valueOf = (yaml: string): Record<string, unknown> | undefined => {
    const document = parse(yaml);
    const value: unknown = document.errors.length === 0 ? (document.toJS() ?? {}) : undefined;
    return isRecord(value) ? value : undefined;
  };
  const before = valueOf(text);
  const wanted = { ...before, connectors: { ...(before?.connectors as object), ...valueOf(entry) } };
  for (const edit of [spliced, reprinted]) {
    const edited = edit(text, entry);
    if (isDeepStrictEqual(valueOf(edited), wanted)) return edited;
  }
  throw new McptestError(
    "config",
    `The connector cannot be added to ${path} without changing its other values.`,
    "Leave out --write, and paste the draft in.",
  );
}

function parse(text: string): Document {
  return parseDocument(text, { merge: true, logLevel: "silent" });
}

/** For the usual block style. No other character changes. */
function spliced(given: string, entry: string): string {
  const text = given === "" || given.endsWith("\n") ? given : `${given}\n`;
  const { contents } = parse(text);
  const pair = isMap(contents)
    ? contents.items.find(({ key }) => isScalar(key) && key.value === "connectors")
    : undefined;
  if (!pair) return `${text}${text === "" ? "" : "\n"}connectors:\n${indented(entry, 2)}`;
  const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
  const first = isMap(pair.value) ? pair.value.items[0]?.key : undefined;
  const column = first ? startOf(first) - text.lastIndexOf("\n", startOf(first)) - 1 : 2;
  // The section ends with its last indented line, which may be a comment on the connector before.
  const start = startOf(pair.key);
  const section = /^.*\n(?:(?:(?:#.*| *)\n)* +\S.*\n)*/.exec(text.slice(start))?.[0] ?? "";
  const end = start + section.length;
  return text.slice(0, end) + indented(entry, column) + text.slice(end);
}

/** For braces and the like. The comments stay, and the layout may change. */
function reprinted(text: string, entry: string): string {
  const [document, { contents }] = [parse(text), parse(entry)];
  const section = document.get("connectors", true);
  if (isMap(document.contents)) document.contents.flow = false;
  if (isMap(section) && isMap(contents)) {
    section.flow = false;
    section.items.push(...contents.items);
  } else document.set("connectors", contents);
  return document.errors.length === 0 ? document.toString({ lineWidth: 0 }) : "";
}
