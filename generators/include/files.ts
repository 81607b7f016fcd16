import { posix } from "node:path";
import { file } from "../../seeds/builders.js";
import type { Seed } from "../../seeds/seed.js";
import { decode } from "../../core/support/text-file.js";
import { copyOf, labelOf, type Source } from "./source.js";

/** A longer text would bloat the manifest. Its checksum still tells the right answer. */
const LONGEST_TEXT = 64 * 1024;

export async function readPlainFile(source: Source): Promise<Seed[]> {
  const { bytes, content } = await copyOf(source);
  const label = labelOf(source);
  const seed = file(source.name, [...source.folders, posix.basename(source.name)].join("/"), {
    ...label,
    content,
  });
  const isText = /^text\/plain|^text\/markdown/.test(seed.mediaType) && bytes.length <= LONGEST_TEXT;
  const text = isText && !bytes.includes(0) ? decode(bytes, "utf-8") : undefined;
  return [{ ...seed, ...label, expect: text === undefined ? seed.expect : { type: "text", text } }];
}
