// Joplin's RAW export is a folder with a file for each item, and a JEX is the same in a tar. No member is unpacked
// to the disk: a name is only ever matched, and an attachment is later read from its place in the archive.
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import { pipeline } from "node:stream";
import { extract } from "tar-stream";
import { sha256 } from "../../../core/support/hash.js";
import type { CopyContent } from "../../../seeds/content/plain.js";
import { bytesAt } from "../../formats/copy.js";
import { assertWithin, copyOf, Flaw, LIMITS, type Entry, type Source } from "../source.js";
import { entriesOfExport, type Export } from "./joplin-items.js";
import { textOfNote } from "./seed.js";

const ITEM = /^[0-9a-f]{32}\.md$/;
const RESOURCE = /^resources\/([0-9a-f]{32})(\.[^/]*)?$/;
const MOST_MEMBERS = 50_000;
/** The notes' text is held in memory. */
const MOST_TEXT_MIB = 200;
const TAR_BLOCK = 512;

export async function isInRawExport({ name, path, size }: Source): Promise<boolean> {
  if (!ITEM.test(posix.basename(name))) return false;
  return /^type_: \d+\s*$/m.test(
    (await bytesAt({ path, start: Math.max(0, size - 40), end: size })).toString(),
  );
}

/** @param source The export's folder. */
export async function readRawExport(source: Source): Promise<Entry[]> {
  const found: Export = { items: new Map(), resources: new Map() };
  const resources = source.filesIn(`${source.name}/resources`).map((name) => `resources/${name}`);
  for (const name of [...source.filesIn(source.name), ...resources]) {
    const [, id] = RESOURCE.exec(name) ?? [];
    const file = (id !== undefined || ITEM.test(name)) && source.take(`${source.name}/${name}`);
    if (!file) continue;
    assertWithin(LIMITS.file, file.size, `has ${name}, which is`);
    if (id !== undefined) found.resources.set(id, (await copyOf(file)).content);
    else found.items.set(name, textOfNote(await readFile(file.path), `has ${name}, which is`));
  }
  return entriesOfExport(found, source);
}

export async function readJex(source: Source): Promise<Entry[]> {
  const found: Export = { items: new Map(), resources: new Map() };
  let [members, textBytes] = [0, 0];
  const archive = extract();
  pipeline(createReadStream(source.path), archive as unknown as NodeJS.WritableStream, () => undefined);
  for await (const member of archive) {
    const { type, size } = member.header;
    const name = posix.normalize(member.header.name);
    const [isItem, id] = [ITEM.test(name), RESOURCE.exec(name)?.[1]];
    if (++members > MOST_MEMBERS) throw new Flaw(`holds more than the limit of ${MOST_MEMBERS} members.`);
    if (/^(\.\.(\/|$)|\/)/.test(name) || !["file", "directory"].includes(type))
      throw new Flaw(
        `has ${name}, which is a link or leads out of the archive. Joplin writes no such member.`,
      );
    assertWithin(isItem ? LIMITS.note : LIMITS.file, size, `has ${name}, which is`);
    assertWithin(MOST_TEXT_MIB, (textBytes += isItem ? size : 0), "has notes that together are");
    const chunks: Buffer[] = [];
    for await (const chunk of member) chunks.push(chunk as Buffer);
    const bytes = Buffer.concat(chunks);
    const start = member.offset + TAR_BLOCK;
    const place: CopyContent = {
      format: "copy",
      path: source.path,
      start,
      end: start + size,
      size,
      sha256: sha256(bytes),
    };
    if (isItem) found.items.set(name, textOfNote(bytes, `has ${name}, which is`));
    else if (id !== undefined) found.resources.set(id, place);
    else if (type === "file") source.warn(`has ${name}, which is no item of Joplin's and is left out.`);
  }
  return entriesOfExport(found, source);
}
