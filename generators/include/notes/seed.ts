import { decode } from "../../../core/support/text-file.js";
import { note } from "../../../seeds/builders.js";
import type { Attachment } from "../../../seeds/content/mail.js";
import { FIXED_INSTANT } from "../../../seeds/dates.js";
import type { Seed } from "../../../seeds/seed.js";
import { Flaw, labelOf, type Source } from "../source.js";

/** What a note's file or its export says of it. */
export interface Facts {
  readonly title: string;
  readonly body: string;
  readonly isHtml: boolean;
  readonly tags?: readonly string[];
  readonly created?: string;
  readonly modified?: string;
  readonly trashed?: string;
  /** `completed` is true where only the fact is known. */
  readonly todo?: { readonly due?: string; readonly completed?: string | boolean };
  readonly attachments: readonly Attachment[];
}

export function textOfNote(bytes: Buffer, subject = "is"): string {
  const text = decode(bytes)?.replace(/\r\n?/g, "\n");
  if (text !== undefined && !text.includes("\0")) return text;
  throw new Flaw(`${subject} not text in UTF-8 or UTF-16. Save it as UTF-8.`);
}

export function noteSeed(id: string, notebook: string, facts: Facts, source: Source): Seed {
  const { isHtml, tags = [], created = facts.modified ?? FIXED_INSTANT, modified = created, todo } = facts;
  const label = labelOf(source);
  const completed = todo?.completed === true ? modified : todo?.completed || undefined;
  const seed = note(id, notebook, {
    ...facts,
    ...label,
    created,
    // Joplin trims a tag, and takes two that differ in case for one.
    tags: [...new Set(tags.map((tag) => tag.trim().toLowerCase()))].filter(Boolean),
    todo: todo && { due: todo.due, completed },
    expect: todo && { todo: { due: todo.due ?? null, done: completed !== undefined } },
  });
  return { ...seed, ...label, mediaType: isHtml ? "text/html" : seed.mediaType };
}
