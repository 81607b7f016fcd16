// A note is refused along with its notebook, any notebook above that, a tag or an attachment.
import type { Manifest } from "../../core/manifest/manifest.js";
import type { ContainerOf, ItemOf } from "../../core/manifest/schema.js";
import { foldersAbove } from "../../core/support/paths.js";
import type { Refusals } from "../../core/engine/refusals.js";
import { refusedItems, type Refusal } from "../../core/engine/refused-items.js";

type Note = ItemOf<"note">;
type Notebook = ContainerOf<"notebook">;

class Causes {
  private readonly notebooks: ReadonlyMap<string, Notebook>;

  constructor(
    manifest: Manifest,
    private readonly refusals: Refusals,
  ) {
    this.notebooks = new Map(manifest.containers("notebook").map((notebook) => [notebook.uid, notebook]));
  }

  ofNotebook(uid: string | undefined): string | undefined {
    const notebook = this.notebooks.get(uid ?? "");
    return notebook && (this.ofNotebook(notebook.parentUid) ?? this.ofPart("notebook", notebook));
  }

  ofNote({ uid, notebookUid, tags, attachments }: Note): string | undefined {
    return [
      this.ofNotebook(notebookUid),
      this.refusals.causeOf(uid),
      ...tags.map((tag) => this.ofPart("tag", tag)),
      ...attachments.map((attachment) => this.ofPart("attachment", attachment)),
    ].find((cause) => cause !== undefined);
  }

  private ofPart(type: string, { uid, title }: { uid: string; title: string }): string | undefined {
    const cause = this.refusals.causeOf(uid);
    return cause === undefined ? undefined : `its ${type} ${JSON.stringify(title)}: ${cause}`;
  }
}

export function acceptedOf(manifest: Manifest, refusals: Refusals): { notebooks: Notebook[]; notes: Note[] } {
  const [notebooks, notes] = [manifest.containers("notebook"), manifest.ofKind("note")];
  if (refusals.size === 0) return { notebooks, notes };
  const causes = new Causes(manifest, refusals);
  return {
    notebooks: notebooks.filter(({ uid }) => causes.ofNotebook(uid) === undefined),
    notes: notes.filter((note) => causes.ofNote(note) === undefined),
  };
}

export function assertNoneRefused(manifest: Manifest, refusals: Refusals): void {
  if (refusals.size === 0) return;
  const causes = new Causes(manifest, refusals);
  const notes = manifest.ofKind("note");
  const filled = new Set(notes.flatMap(({ path }) => foldersAbove(path)));
  const empty = manifest.containers("notebook").filter(({ path }) => !filled.has(path));
  const all = [
    ...notes.map((item) => ({ item, cause: causes.ofNote(item) })),
    ...empty.map(({ uid, path }) => ({ item: { id: `${path}/` }, cause: refusals.causeOf(uid) })),
  ];
  throw refusedItems("Joplin", all.filter((one) => one.cause !== undefined) as Refusal[]);
}
