import type { NotePlacement } from "../../core/engine/store.js";
import type { Fixture, ContainerOf, ItemOf } from "../../core/manifest/schema.js";

/** The fields that a reset holds to their seeded values. */
export type Fields = Readonly<Record<string, string | number>>;

export interface Wanted {
  /** What reports call it. */
  readonly name: string;
  readonly fields: Fields;
}

export interface SeededNotes {
  readonly folders: ReadonlyMap<string, Wanted>;
  readonly tags: ReadonlyMap<string, Wanted>;
  readonly resources: ReadonlyMap<string, Wanted & { readonly fixture: Fixture; readonly title: string }>;
  readonly notes: ReadonlyMap<string, Wanted & { readonly fixture: Fixture }>;
  /** The notes of each tag. */
  readonly links: ReadonlyMap<string, readonly string[]>;
}

export const UNSET_FOLDER = {
  title: "",
  parent_id: "",
  deleted_time: 0,
  icon: "",
  user_data: "",
  is_shared: 0,
};
export const UNSET_TAG = { title: "", parent_id: "", user_data: "", is_shared: 0 };
export const UNSET_RESOURCE = { title: "", mime: "", filename: "", size: 0, user_data: "", is_shared: 0 };
export const UNSET_NOTE = {
  title: "",
  parent_id: "",
  markup_language: 1,
  order: 0,
  deleted_time: 0,
  is_conflict: 0,
  conflict_original_id: "",
  is_shared: 0,
  is_todo: 0,
  todo_due: 0,
  todo_completed: 0,
  user_created_time: 0,
  user_updated_time: 0,
  author: "",
  source: "joplin",
  source_application: "net.cozic.joplin-cli",
  source_url: "",
  latitude: 0,
  longitude: 0,
  altitude: 0,
  application_data: "",
  user_data: "",
};

const timeOf = (instant: string | undefined): number => (instant === undefined ? 0 : Date.parse(instant));

interface Scope {
  /** The notes to compare, where all others are known to be right. */
  readonly only: ReadonlySet<string> | undefined;
  /** Whether `created_time` and `updated_time` can be set, which takes our preload. */
  readonly withOwnTimes: boolean;
}

export function seededNotes(
  notebooks: readonly ContainerOf<"notebook">[],
  notes: readonly ItemOf<"note">[],
  { only, withOwnTimes }: Scope,
): SeededNotes {
  const compared = only ? notes.filter(({ uid }) => only.has(uid)) : notes;
  const links = new Map<string, string[]>();
  for (const note of compared) {
    for (const { uid } of note.tags)
      links
        .set(uid, links.get(uid) ?? [])
        .get(uid)
        ?.push(note.uid);
  }
  return {
    folders: new Map(
      notebooks.map(({ uid, path, title, parentUid = "" }) => {
        return [uid, { name: `${path}/`, fields: { ...UNSET_FOLDER, title, parent_id: parentUid } }];
      }),
    ),
    tags: new Map(
      notes
        .flatMap(({ tags }) => tags)
        .map(({ uid, title }) => [uid, { name: `tag ${title}`, fields: { ...UNSET_TAG, title } }]),
    ),
    resources: new Map(
      notes
        .flatMap(({ attachments }) => attachments)
        .map((fixture) => {
          const { uid, title, mediaType, size } = fixture;
          const fields = { ...UNSET_RESOURCE, title, filename: title, mime: mediaType, size };
          return [uid, { name: `attachment ${title}`, title, fields, fixture }];
        }),
    ),
    notes: new Map(
      compared.map((note) => [
        note.uid,
        { name: note.path, fields: noteFields(note, withOwnTimes), fixture: note },
      ]),
    ),
    links,
  };
}

export function noteFields(
  note: NotePlacement & { readonly notebookUid: string },
  withOwnTimes: boolean,
): Fields {
  return {
    ...UNSET_NOTE,
    title: note.title,
    parent_id: note.notebookUid,
    markup_language: note.mediaType === "text/html" ? 2 : 1,
    deleted_time: timeOf(note.trashed),
    is_todo: note.todo ? 1 : 0,
    todo_due: timeOf(note.todo?.due),
    todo_completed: timeOf(note.todo?.completed),
    user_created_time: timeOf(note.created),
    user_updated_time: timeOf(note.modified),
    ...(withOwnTimes && { created_time: timeOf(note.created), updated_time: timeOf(note.modified) }),
  };
}
