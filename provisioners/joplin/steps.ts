import { sha256 } from "../../core/hash.js";
import type { Manifest } from "../../core/manifest.js";
import type { Change } from "../../core/plan.js";
import type { JoplinApi, Row } from "./api.js";
import type { LiveNotes, SeededNotes, Wanted } from "./notes.js";

export interface Step extends Change {
  run(): Promise<void>;
}

/** What turns the live profile into the seeded one, in an order in which each step can succeed. */
export class Steps {
  constructor(
    private readonly api: JoplinApi,
    private readonly manifest: Manifest,
    private readonly seeded: SeededNotes,
    private readonly live: LiveNotes,
  ) {}

  async all(): Promise<Step[]> {
    return [
      ...this.folders(),
      ...(await this.resources()),
      ...this.tags(),
      ...this.notes(),
      ...this.links(),
      ...this.extras(),
    ];
  }

  private folders(): Step[] {
    return restore(this.seeded.folders, this.live.folders, differs, async (id, { fields }, exists) => {
      await (exists
        ? this.api.write("PUT", `folders/${id}`, fields)
        : this.api.write("POST", "folders", { id, ...fields }));
    });
  }

  private async resources(): Promise<Step[]> {
    // A failed POST overwrites the file and leaves its record as it was, so only the bytes tell.
    const damaged = new Set<string>();
    for (const { id } of this.live.resources) {
      const fixture = this.seeded.resources.get(id)?.fixture;
      if (!fixture) continue;
      const { body } = await this.api.get(`resources/${id}/file`, [200, 404, 500]);
      if (sha256(body) !== fixture.sha256) damaged.add(id);
    }
    const isWrong = (row: Row, wanted: Wanted): boolean => damaged.has(row.id) || differs(row, wanted);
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
      return wanted !== undefined && differs(row, wanted);
    });
    return [
      ...remove(tags, this.live.tags, "tag ", async (id) => {
        for (const note of new Set(this.live.links.get(id)))
          await this.api.delete(`tags/${id}/notes/${note}`);
        await this.api.delete(`tags/${id}`);
      }),
      ...restore(tags, this.live.tags, differs, async (id, { fields }) => {
        for (const row of wrong.splice(0)) await this.api.delete(`tags/${row.id}`);
        await this.api.write("POST", "tags", { id, ...fields });
      }),
    ];
  }

  private notes(): Step[] {
    const isWrong = (row: Row, wanted: Wanted & { fixture: { sha256: string } }): boolean =>
      differs(row, wanted) || sha256(String(row.body)) !== wanted.fixture.sha256;
    return restore(this.seeded.notes, this.live.notes, isWrong, async (id, { fields, fixture }, exists) => {
      const body = (await this.manifest.read(fixture)).toString();
      // A POST would download the images that the body links to, and rewrite it. A PUT does neither.
      if (!exists) await this.api.write("POST", "notes", { id, parent_id: fields.parent_id });
      await this.api.write("PUT", `notes/${id}`, { ...fields, body });
    });
  }

  private links(): Step[] {
    const titles = new Map(this.live.notes.map(({ id, title }) => [id, String(title)]));
    return [...this.seeded.links].flatMap(([tag, wanted]) => {
      const counts = new Map(wanted.map((note) => [note, 0]));
      for (const note of this.live.links.get(tag) ?? []) counts.set(note, (counts.get(note) ?? 0) + 1);
      const belongs = new Set(wanted);
      return [...counts]
        .filter(([note, count]) => !belongs.has(note) || count !== 1)
        .map(([note, count]): Step => ({
          action: !belongs.has(note) ? "delete" : count === 0 ? "create" : "update",
          item: `${this.seeded.tags.get(tag)?.name ?? tag} on ${this.seeded.notes.get(note)?.name ?? titles.get(note) ?? note}`,
          run: async () => {
            // The link of a trashed or deleted note is hidden, and would come back as a second one.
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
      // Before their folders, whose deletion would leave trashed notes and conflicts behind.
      ...remove(seeded.notes, live.notes, "note ", (id) => api.delete(`notes/${id}`)),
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

/** Joplin gives coordinates back as text. */
function differs(row: Row, { fields }: Wanted): boolean {
  return Object.entries(fields).some(
    ([name, value]) => (typeof value === "number" ? Number(row[name]) : row[name]) !== value,
  );
}

function restore<W extends Wanted>(
  seeded: ReadonlyMap<string, W>,
  live: readonly Row[],
  isWrong: (row: Row, wanted: W) => boolean,
  write: (id: string, wanted: W, exists: boolean) => Promise<void>,
): Step[] {
  const rows = new Map(live.map((row) => [row.id, row]));
  return [...seeded].flatMap(([id, wanted]): Step[] => {
    const row = rows.get(id);
    if (row && !isWrong(row, wanted)) return [];
    return [
      {
        action: row ? "update" : "create",
        item: wanted.name,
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
