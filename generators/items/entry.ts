import type { NotePlacement, Placement, Stored } from "../../core/engine/store.js";
import type { Expect } from "../../core/manifest/expect/index.js";
import { messageAt } from "../../core/manifest/maildir.js";
import type { Manifest } from "../../core/manifest/manifest.js";

/** An item of a store, with what only the one who made it can know. */
export interface Entry extends Stored {
  readonly id?: string;
  /** Of a file, whose bytes do not tell them. */
  readonly made?: { readonly expect: Expect; readonly mediaType: string };
}

/** An item that is ready for `Store.put`. */
export interface Draft extends Pick<Entry, "made"> {
  readonly placement: Placement;
  readonly bytes: Buffer;
}

/** What an entry says. */
export interface Reading {
  readonly expect?: Expect;
  readonly problem?: string;
  readonly uid?: string;
}

export type Setting = Pick<Manifest, "referenceDate" | "ofKind" | "containers">;

/** As the manifest has it. A store knows a note by its id. */
export function pathOf({ path, note }: Pick<Stored, "path" | "note">): string {
  return note ? notePathOf(note) : path;
}

function notePathOf({ notebook, title }: NotePlacement): string {
  return `${notebook ?? ""}/${title}`;
}

/** What differs after a move. A note's title and a mail's flags are part of its path, but are fields. */
export function placeOf({ kind, path, note }: Entry): string | undefined {
  return note ? note.notebookUid : kind === "mail" ? messageAt(path)?.mailbox : path;
}
