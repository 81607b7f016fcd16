// A note's row has only the ids of its notebook, its tags and its attachments.
import { randomBytes } from "node:crypto";
import type { NoteAttachment, Stored } from "../../core/engine/store.js";
import { sha256 } from "../../core/support/hash.js";
import type { JoplinApi, Row } from "./api.js";
import { UNSET_FOLDER, UNSET_NOTE, UNSET_RESOURCE, UNSET_TAG } from "./notes.js";

export const NOTE_COLUMNS = ["id", "body", ...Object.keys(UNSET_NOTE)];

/** Those that a note's details have under names of their own. */
const NAMED = /^(title|parent_id|markup_language|is_todo|todo_\w+|deleted_time|user_(cre|upd)ated_time)$/;

type Table = "folders" | "liveFolders" | "tags" | "resources";

const QUERIES = {
  // `/folders` hides those in the trash.
  folders: ["search", UNSET_FOLDER, { query: "*", type: "folder" }],
  // A search would first wait for the index to catch up with the last write.
  liveFolders: ["folders", UNSET_FOLDER],
  tags: ["tags", UNSET_TAG],
  resources: ["resources", UNSET_RESOURCE],
} as const;

export function listTable(api: JoplinApi, table: Table): Promise<Row[]> {
  const [path, fields, query] = QUERIES[table];
  return api.list(path, ["id", ...Object.keys(fields)], query);
}

/** The notebooks, tags and attachments at one moment. Each list is read when it is first needed. */
export class Library {
  private readonly tables: Partial<Record<Table, Promise<Map<string, Row>>>> = {};
  private readonly downloads = new Map<string, Promise<string>>();

  /** @param checksums Of the attachments that need no download. */
  constructor(
    private readonly api: JoplinApi,
    private readonly checksums: ReadonlyMap<string, string> = new Map(),
  ) {}

  table(name: Table): Promise<Map<string, Row>> {
    return (this.tables[name] ??= listTable(this.api, name).then(
      (rows) => new Map(rows.map((row) => [row.id, row])),
    ));
  }

  /** Titles joined by "/". Joplin lets a notebook lie inside itself, or inside one that is gone. */
  async pathOf(notebook: string): Promise<string> {
    const folders = await this.table("folders");
    const way = new Set<Row>();
    for (let row = folders.get(notebook); row && !way.has(row); row = folders.get(String(row.parent_id)))
      way.add(row);
    return [...way]
      .map(({ title }) => title)
      .toReversed()
      .join("/");
  }

  async storedOf(row: Row, tagIds: readonly string[]): Promise<Stored> {
    const body = String(row.body);
    const tags = tagIds.length > 0 ? await this.table("tags") : undefined;
    const columns = Object.entries(UNSET_NOTE)
      .filter(([name]) => !NAMED.test(name))
      // Joplin gives coordinates back as text.
      .flatMap(([name, unset]) => {
        const value = typeof unset === "number" ? Number(row[name]) : String(row[name]);
        return value === unset ? [] : [[name, value] as const];
      });
    const note = {
      kind: "note" as const,
      uid: row.id,
      title: String(row.title),
      notebookUid: String(row.parent_id),
      notebook: await this.pathOf(String(row.parent_id)),
      mediaType: row.markup_language === 2 ? "text/html" : "text/markdown",
      created: instantOf(row.user_created_time) ?? EPOCH,
      modified: instantOf(row.user_updated_time) ?? EPOCH,
      todo: row.is_todo
        ? { due: instantOf(row.todo_due), completed: instantOf(row.todo_completed) }
        : undefined,
      trashed: instantOf(row.deleted_time),
      tags: [...new Set(tagIds)].map((uid) => ({ uid, title: String(tags?.get(uid)?.title) })),
      attachments: await this.attachmentsIn(body),
      columns: Object.fromEntries(columns),
    };
    return { kind: "note", path: row.id, bytes: Buffer.from(body), note };
  }

  /** Makes the notebooks that are missing on the way. */
  async notebookAt(path: string): Promise<string> {
    const folders = await this.table("liveFolders");
    let parent = "";
    for (const title of path.split("/")) {
      const fits = (row: Row): boolean => row.parent_id === parent && row.title === title;
      parent =
        [...folders.values()].find(fits)?.id ??
        (await this.make("liveFolders", { title, parent_id: parent }));
    }
    return parent;
  }

  /** Makes the tag if it is missing. Joplin takes two titles for one if they differ only in the case of ASCII. */
  async tagCalled(title: string): Promise<string> {
    const folded = (text: unknown): string =>
      String(text).replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    const tags = [...(await this.table("tags")).values()];
    return tags.find((row) => folded(row.title) === folded(title))?.id ?? this.make("tags", { title });
  }

  private async make(table: "liveFolders" | "tags", fields: Record<string, string>): Promise<string> {
    const row = { id: randomBytes(16).toString("hex"), ...fields };
    await this.api.write("POST", QUERIES[table][0], row);
    (await this.table(table)).set(row.id, row);
    return row.id;
  }

  private async attachmentsIn(body: string): Promise<NoteAttachment[]> {
    const attachments: NoteAttachment[] = [];
    for (const uid of new Set(body.match(/(?<=:\/)[0-9a-f]{32}/g))) {
      const row = (await this.table("resources")).get(uid);
      if (!row) continue;
      const named = { uid, title: String(row.title), mediaType: String(row.mime) };
      attachments.push({ ...named, sha256: this.checksums.get(uid) ?? (await this.checksumOf(uid)) });
    }
    return attachments;
  }

  private checksumOf(uid: string): Promise<string> {
    const checksum =
      this.downloads.get(uid) ??
      this.api.get(`resources/${uid}/file`, [200, 404, 500]).then(({ body }) => sha256(body));
    this.downloads.set(uid, checksum);
    return checksum;
  }
}

const EPOCH = "1970-01-01T00:00:00Z";

function instantOf(time: string | number | undefined): string | undefined {
  return time ? (new Date(Number(time)).toJSON() as string | null)?.replace(".000", "") : undefined;
}
