import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { sha256 } from "../../core/support/hash.js";
import { expectAttachment, type Attachment } from "../content/mail.js";
import type { ContainerSeed, SeedOf } from "../seed.js";
import type { Label } from "./label.js";

function joplinId(type: "notebook" | "note" | "tag" | "attachment", name: string): string {
  return sha256(`${type}:${name}`).slice(0, 32);
}

/** The target of a Markdown link to another note. */
export function noteLink(id: string): string {
  return `:/${joplinId("note", id)}`;
}

/** The target of a Markdown link to a file that the note attaches. */
export function attachmentLink({ id }: Pick<SeedOf<"file">, "id">): string {
  return `:/${joplinId("attachment", id)}`;
}

/** @param path Titles joined by "/". The notebooks above it need entries of their own. */
export function notebook(path: string): ContainerSeed {
  const cut = path.lastIndexOf("/");
  const parentUid = cut < 0 ? undefined : joplinId("notebook", path.slice(0, cut));
  return { kind: "notebook", path, uid: joplinId("notebook", path), parentUid, title: path.slice(cut + 1) };
}

interface NoteFields extends Label {
  readonly title: string;
  readonly body: string;
  readonly created: string;
  readonly modified?: string;
  readonly todo?: SeedOf<"note">["todo"];
  /** When it went to the trash. */
  readonly trashed?: string;
  readonly tags?: readonly string[];
  readonly attachments?: readonly Attachment[];
  /** What there is to check besides its body and its attachments. */
  readonly expect?: Omit<ExpectOf<"note">, "type" | "body" | "attachments">;
}

export function note(id: string, notebookPath: string, fields: NoteFields): SeedOf<"note"> {
  const {
    about,
    marker,
    title,
    body,
    created,
    modified = created,
    todo,
    trashed,
    tags = [],
    attachments = [],
    expect,
  } = fields;
  return {
    id,
    kind: "note",
    about,
    path: `${notebookPath}/${title}`,
    marker,
    mediaType: "text/markdown",
    uid: joplinId("note", id),
    notebookUid: joplinId("notebook", notebookPath),
    title,
    created,
    modified,
    todo,
    trashed,
    tags: tags.map((tag) => tag.trim()).map((tag) => ({ uid: joplinId("tag", tag), title: tag })),
    attachments: attachments.map((copy) => ({ ...copy, uid: joplinId("attachment", copy.sameAs) })),
    content: { format: "text", text: body },
    expect: { type: "note", body, attachments: attachments.map(expectAttachment), ...expect },
  };
}
