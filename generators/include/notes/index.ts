// A note that is a file of its own, in Markdown or HTML.
import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import mime from "mime";
import { attachmentLink, notebook, noteLink } from "../../../seeds/builders.js";
import type { Attachment } from "../../../seeds/content/mail.js";
import type { ContainerSeed, Seed } from "../../../seeds/seed.js";
import { assertWithin, copyOf, Flaw, LIMITS, type IncludedFile, type Source } from "../source.js";
import { frontMatterOf } from "./front-matter.js";
import { withLinks } from "./links.js";
import { noteSeed, textOfNote } from "./seed.js";

const HTML = /\.html?$/i;

export function isNoteFile(name: string): boolean {
  return /\.(md|markdown|html?)$/i.test(name) && !name.includes("/_resources/");
}

/** Any other notebook follows from its notes, so a folder of pictures is none. */
export function notebookAt(folders: readonly string[], isEmpty: boolean): ContainerSeed[] {
  return isEmpty && !/^_?resources$/.test(folders.at(-1) ?? "") ? [notebook(folders.join("/"))] : [];
}

export async function readNote(source: Source): Promise<Seed[]> {
  const { name, folders, path } = source;
  if (folders.length === 0)
    throw new Flaw("must lie in a folder, which names its notebook, such as notes/Ideas/.");
  const [written, isHtml] = [textOfNote(await readFile(path)), HTML.test(name)];
  const linked = new Map<string, IncludedFile>();
  const body = withLinks(written, isHtml, (target) => {
    const file = targetOf(target, source);
    if (!file) return undefined;
    if (isNoteFile(file.name) && file.name.split("/")[0] === name.split("/")[0]) return noteLink(file.name);
    assertWithin(LIMITS.file, file.size, `links to ${file.name}, which is`);
    linked.set(file.name, file);
    return attachmentLink({ id: file.name });
  });
  const attachments: Attachment[] = [];
  for (const file of linked.values()) {
    const mediaType = mime.getType(file.name) ?? "application/octet-stream";
    const { content } = await copyOf(file);
    attachments.push({ name: posix.basename(file.name), mediaType, sameAs: file.name, content });
  }
  const { title = posix.parse(name).name, ...stated } = isHtml ? {} : frontMatterOf(written, source);
  return [noteSeed(name, folders.join("/"), { ...stated, title, body, isHtml, attachments }, source)];
}

/** Obsidian names a file from the top of its vault, or by its name alone. */
function targetOf(path: string, source: Source): IncludedFile | undefined {
  const file =
    source.take(posix.join(posix.dirname(source.name), path)) ?? source.take(source.find(path) ?? "");
  // A link to a missing note or page is ordinary, and one to a missing picture means that the copy is incomplete.
  if (!file && /\.[a-z]\w{1,4}$/i.test(path) && !isNoteFile(path))
    source.warn(`links to ${path}, which is not in the \`include\` folder, so it is not attached.`);
  return file;
}
