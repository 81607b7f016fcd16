import { posix } from "node:path";
import type { Item } from "../../core/manifest/schema.js";
import type { Connector } from "../client/connector.js";
import { passagesOf } from "../judges/items.js";
import { operationOf, subjectOf, titleOf, type Subject } from "../mapping/subjects.js";
import { append } from "../text.js";

function searchesTitles(connector: Connector, subject: Subject): boolean {
  const usual = subject === "files" || subject === "contacts" ? "title" : "text";
  return (connector.mappingsOf(operationOf(subject, "search"))[0]?.matches ?? usual) === "title";
}

/** What every search of this kind has to look at. Not so a picture, a sound, an archive or an encrypted file. */
function searchedText(connector: Connector, item: Item): string {
  const { kind, expect } = item;
  if (searchesTitles(connector, subjectOf(item))) return titleOf(item);
  if (kind !== "file") return [titleOf(item), ...passagesOf(expect)].join("\n");
  const isClosed = expect.mayRefuse !== undefined || ("password" in expect && expect.password !== undefined);
  return isClosed || expect.type === "archive" ? "" : passagesOf(expect).join("\n");
}

/** A word that finds the item and is not its whole title, so that an echo is no hit. Empty if there is none. */
export function queryFor(connector: Connector, item: Item): string {
  const { kind, marker } = item;
  const text = searchedText(connector, item);
  // With no title, the marker is what shows the item, and so cannot be the query.
  if (marker && titleOf(item) !== "" && !searchesTitles(connector, subjectOf(item)))
    return kind !== "file" || text.includes(marker) ? marker : "";
  const source = kind === "file" && text === titleOf(item) ? posix.parse(text).name : text;
  const words = source.split(/[^\p{L}\p{N}\p{M}]+/u).sort((a, b) => b.length - a.length);
  // Engines differ in how they split and fold other words.
  const word =
    words.find((one) => (one !== marker || text === titleOf(item)) && /^[A-Za-z]{4,}$/.test(one)) ??
    words[0] ??
    "";
  return word === titleOf(item) ? word.slice(0, -1) : word;
}

/** The word that finds the most of these items, with those items. */
export function commonestWord(connector: Connector, items: readonly Item[]): [string, Item[]] | undefined {
  const hits = new Map<string, Item[]>();
  const titles = new Set(items.map(titleOf));
  for (const item of items) {
    const words = searchedText(connector, item).match(/(?<=^|\s)[A-Za-z]{5,}(?=[.,:]?(\s|$)|\.\w+$)/g);
    for (const word of new Set(words)) if (!titles.has(word)) append(hits, word, item);
  }
  return [...hits].sort(([, a], [, b]) => b.length - a.length)[0];
}
