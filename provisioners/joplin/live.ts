import { mapLimited } from "../../core/support/concurrency.js";
import { groupBy } from "../../core/support/group-by.js";
import { sha256 } from "../../core/support/hash.js";
import { Progress } from "../../core/support/progress.js";
import type { Reporter } from "../../core/support/reporter.js";
import type { JoplinApi, Row } from "./api.js";
import type { Revision } from "./identity.js";
import { listTable, NOTE_COLUMNS } from "./library.js";

interface Notes {
  readonly notes: readonly Row[];
  /** The notes of each tag. A note that is linked twice is listed twice. */
  readonly links: ReadonlyMap<string, readonly string[]>;
  /** The ids that were read, deleted notes' too. Undefined where all were. */
  readonly only?: ReadonlySet<string>;
}

export interface LiveNotes extends Notes {
  readonly folders: readonly Row[];
  readonly tags: readonly Row[];
  readonly resources: readonly Row[];
  /** Of the seeded attachments that may have been written. */
  readonly checksums: ReadonlyMap<string, string>;
}

export interface Reading {
  readonly api: JoplinApi;
  readonly reporter: Reporter;
  readonly now: Revision | undefined;
  /** When all was last as seeded, if that was in this epoch. */
  readonly since: Revision | undefined;
  readonly seededNotes: number;
  readonly seededAttachments: ReadonlySet<string>;
}

const AT_ONCE = 4;

/** Everything in the profile, with the trash and conflicts, but for notes that nothing has written to. */
export async function liveNotes(reading: Reading): Promise<LiveNotes> {
  const { api, now, since, seededAttachments } = reading;
  const [folders, tags, resources] = await Promise.all([
    listTable(api, "folders"),
    listTable(api, "tags"),
    listTable(api, "resources"),
  ]);
  const notes = await readNotes(api, { now, since, tags }, reading.reporter, reading.seededNotes);
  // A failed POST overwrites the file and leaves its record as it was, so only the bytes tell.
  const doubtful =
    since && since.attachments === now?.attachments
      ? []
      : resources.filter(({ id }) => seededAttachments.has(id));
  const downloads = new Progress(reading.reporter, "Joplin: compared attachments", doubtful.length);
  const checksums = await mapLimited(doubtful, AT_ONCE, async ({ id }) => {
    const { body } = await api.get(`resources/${id}/file`, [200, 404, 500]);
    downloads.advance();
    return [id, sha256(body)] as const;
  });
  return { folders, tags, resources, checksums: new Map(checksums), ...notes };
}

/** @param tags Needed only where Joplin runs without our preload. */
export function readNotes(
  api: JoplinApi,
  { now, since, tags }: Pick<Reading, "now"> & { readonly since?: Revision; readonly tags: readonly Row[] },
  reporter: Reporter,
  expected = 0,
): Promise<Notes> {
  const progress = new Progress(reporter, "Joplin: compared notes", expected);
  return now ? throughPreload(api, since, progress) : throughDataApi(api, tags, progress);
}

export function tagsByNote(links: Notes["links"]): Map<string, string[]> {
  return grouped([...links].flatMap(([tag, notes]) => notes.map((note) => [note, tag] as const)));
}

/** A deleted note has its `key` and no id. */
type PreloadRow = Row & { readonly key: string; readonly tags: string };

async function throughPreload(
  api: JoplinApi,
  since: Revision | undefined,
  progress: Progress,
): Promise<Notes> {
  const rows: PreloadRow[] = [];
  for (let more = true; more;) {
    const query = { after: rows.at(-1)?.key ?? "", ...(since && { since: String(since.notes) }) };
    const { body } = await api.get("mcptest/notes", [200], query);
    const page = JSON.parse(body.toString()) as { items: PreloadRow[]; has_more: boolean };
    rows.push(...page.items);
    more = page.has_more;
    progress.advance(page.items.length);
  }
  const notes = rows.filter(({ id, key }) => id === key);
  const links = notes.flatMap(({ id, tags }) => (tags ? tags.split(",").map((tag): Link => [tag, id]) : []));
  return { notes, links: grouped(links), only: since && new Set(rows.map(({ key }) => key)) };
}

async function throughDataApi(api: JoplinApi, tags: readonly Row[], progress: Progress): Promise<Notes> {
  const all = { include_deleted: "1", include_conflicts: "1" };
  const notes = await api.list("notes", NOTE_COLUMNS, all, progress);
  const listed = await mapLimited(tags, AT_ONCE, async (tag) =>
    (await api.list(`tags/${tag.id}/notes`, ["id"])).map((note): Link => [tag.id, note.id]),
  );
  // A tag does not list its notes in the trash.
  const trashed = tags.length > 0 ? notes.filter(({ deleted_time }) => deleted_time !== 0) : [];
  const hidden = await mapLimited(trashed, AT_ONCE, async (note) =>
    (await api.list(`notes/${note.id}/tags`, ["id"])).map((tag): Link => [tag.id, note.id]),
  );
  return { notes, links: grouped([...listed, ...hidden].flat()) };
}

type Link = readonly [tag: string, note: string];

function grouped(pairs: readonly (readonly [string, string])[]): Map<string, string[]> {
  return new Map(
    [...groupBy(pairs, ([key]) => key)].map(([key, all]) => [key, all.map(([, value]) => value)]),
  );
}
