import { sha256 } from "../../core/support/hash.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Change } from "../../core/engine/plan.js";
import { Progress } from "../../core/support/progress.js";
import type { Reporter } from "../../core/support/reporter.js";
import type { JoplinApi, Row } from "./api.js";
import type { LiveNotes } from "./live.js";
import type { NoteWriter } from "./note-writer.js";
import type { SeededNotes, Wanted } from "./notes.js";

export interface Step extends Change {
  /** The seeded notebook, attachment, tag or note that it writes. */
  readonly id?: string;
  /** How Joplin has that now, where it has it wrong. */
  readonly difference?: string;
  /** The ids without which it cannot succeed. */
  readonly needs?: readonly string[];
  run(): Promise<void>;
}

/** What turns the live profile into the seeded one, in an order in which each step can succeed. */
export class Steps {
  constructor(
    private readonly api: JoplinApi,
    private readonly writer: NoteWriter,
    private readonly manifest: Manifest,
    private readonly seeded: SeededNotes,
    private readonly live: LiveNotes,
    private readonly reporter: Reporter,
  ) {}

  /** The writer has to be flushed after each stage. */
  stages(): Step[][] {
    return [
      [...this.folders(), ...this.resources(), ...this.tags(), ...this.notes()],
      this.links(),
      // Before their folders, whose deletion would leave trashed notes and conflicts behind.
      remove(this.seeded.notes, this.live.notes, "note ", (id) => this.writer.remove(id)),
      this.extras(),
    ];
  }

  private folders(): Step[] {
    return restore(this.seeded.folders, this.live.folders, differs, async (id, { fields }, exists) => {
      await (exists
        ? this.api.write("PUT", `folders/${id}`, fields)
        : this.api.write("POST", "folders", { id, ...fields }));
    });
  }

  private resources(): Step[] {
    const isWrong = (row: Row, wanted: Wanted & Content): string | undefined =>
      differs(row, wanted) ?? differsInContent(this.live.checksums.get(row.id), wanted);
    return restore(this.seeded.resources, this.live.resources, isWrong, async (id, wanted, exists) => {
      const bytes = await this.manifest.read(wanted.fixture);
      if (exists) await this.api.delete(`resources/${id}`);
      await this.api.upload(id, wanted.title, bytes);
      await this.api.write("PUT", `resources/${id}`, wanted.fields);
    });
  }

  /** Titles are unique, so every wrong tag goes before any is made. Links outlive their tag. */
  private tags(): Step[] {
    const { tags } = this.seeded;
    const wrong = this.live.tags.filter((row) => {
      const wanted = tags.get(row.id);
      return wanted !== undefined && differs(row, wanted) !== undefined;
    });
    return [
      ...remove(tags, this.live.tags, "tag ", async (id) => {
        const notes = new Set(this.live.links.get(id));
        const progress = new Progress(this.reporter, "Joplin: untagged notes", notes.size);
        for (const note of notes) {
          await this.api.delete(`tags/${id}/notes/${note}`);
          progress.advance();
        }
        await this.api.delete(`tags/${id}`);
      }),
      ...restore(tags, this.live.tags, differs, async (id, { fields }) => {
        for (const row of wrong.splice(0)) await this.api.delete(`tags/${row.id}`);
        await this.api.write("POST", "tags", { id, ...fields });
      }),
    ];
  }

  private notes(): Step[] {
    const isWrong = (row: Row, wanted: Wanted & Content): string | undefined =>
      differs(row, wanted) ?? differsInContent(sha256(String(row.body)), wanted);
    return restore(this.seeded.notes, this.live.notes, isWrong, (id, { fields, fixture }, exists) =>
      this.writer.save({ row: { id, ...fields }, fixture, exists }),
    );
  }

  private links(): Step[] {
    const titles = new Map(this.live.notes.map(({ id, title }) => [id, String(title)]));
    return [...this.seeded.tags.keys()].flatMap((tag) => {
      const wanted = this.seeded.links.get(tag) ?? [];
      const counts = new Map(wanted.map((note) => [note, 0]));
      for (const note of this.live.links.get(tag) ?? []) counts.set(note, (counts.get(note) ?? 0) + 1);
      const belongs = new Set(wanted);
      return [...counts]
        .filter(([note, count]) => !belongs.has(note) || count !== 1)
        .map(([note, count]): Step => ({
          action: !belongs.has(note) ? "delete" : count === 0 ? "create" : "update",
          item: `${this.seeded.tags.get(tag)?.name ?? tag} on ${this.seeded.notes.get(note)?.name ?? titles.get(note) ?? note}`,
          needs: [tag, note],
          run: async () => {
            // The link of a deleted note or tag is hidden, and would come back as a second one.
            await this.api.delete(`tags/${tag}/notes/${note}`);
            if (belongs.has(note)) await this.api.write("POST", `tags/${tag}/notes`, { id: note });
          },
        }));
    });
  }

  private extras(): Step[] {
    const { seeded, live, api } = this;
    const strayFolders = live.folders.filter(
      ({ id, parent_id }) => !seeded.folders.has(id) && parent_id !== "",
    );
    return [
      ...remove(seeded.folders, live.folders, "notebook ", async (id) => {
        // Joplin never returns from deleting a folder that lies inside itself.
        for (const row of strayFolders.splice(0))
          await api.write("PUT", `folders/${row.id}`, { parent_id: "", title: row.id });
        await api.delete(`folders/${id}`);
      }),
      ...remove(seeded.resources, live.resources, "attachment ", (id) => api.delete(`resources/${id}`)),
    ];
  }
}

interface Content {
  readonly fixture: { readonly sha256: string };
}

/** Joplin gives coordinates back as text. */
function differs(row: Row, { fields }: Wanted): string | undefined {
  for (const name in fields) {
    const [value, live] = [fields[name], row[name]];
    if ((typeof value === "number" ? Number(live) : live) !== value)
      return `it is stored with the ${name} ${JSON.stringify(live)}`;
  }
  return undefined;
}

/** A checksum is unknown where the content is known to be right. */
function differsInContent(checksum: string | undefined, { fixture }: Content): string | undefined {
  return checksum === undefined || checksum === fixture.sha256
    ? undefined
    : "it is stored with other content";
}

function restore<W extends Wanted>(
  seeded: ReadonlyMap<string, W>,
  live: readonly Row[],
  isWrong: (row: Row, wanted: W) => string | undefined,
  write: (id: string, wanted: W, exists: boolean) => Promise<void>,
): Step[] {
  const rows = new Map(live.map((row) => [row.id, row]));
  return [...seeded].flatMap(([id, wanted]): Step[] => {
    const row = rows.get(id);
    const difference = row ? isWrong(row, wanted) : "it is accepted and not stored";
    if (difference === undefined) return [];
    return [
      {
        action: row ? "update" : "create",
        item: wanted.name,
        id,
        difference,
        run: () => write(id, wanted, row !== undefined),
      },
    ];
  });
}

function remove(
  seeded: ReadonlyMap<string, unknown>,
  live: readonly Row[],
  prefix: string,
  run: (id: string) => Promise<void>,
): Step[] {
  return live
    .filter(({ id }) => !seeded.has(id))
    .map(({ id, title }) => ({ action: "delete", item: prefix + String(title), run: () => run(id) }));
}
