import { McptestError } from "../../core/support/errors.js";
import { propfind, textOf } from "../../core/support/webdav.js";
import { collectionOf, type Home, type LiveCollection } from "./home.js";
import { MARK, restoreProperties } from "./properties.js";
import { sharedInPlaceOf } from "./shares.js";
import { Writer } from "./writer.js";

export type OwnCollection = Pick<LiveCollection, "name" | "kind">;
type Wanted = "calendar" | "addressbook";

const NAMES = { calendar: "a calendar", addressbook: "an address book", other: "a plain collection" };

/**
 * A collection that may be written into. Without our mark it may be a symlink to a real user's.
 * @param kind What it has to be. A missing one is then made.
 */
export async function ownCollection(home: Home, name: string, kind: Wanted): Promise<OwnCollection>;
export async function ownCollection(home: Home, name: string): Promise<OwnCollection | undefined>;
export async function ownCollection(
  home: Home,
  name: string,
  kind?: Wanted,
): Promise<OwnCollection | undefined> {
  const found = await marked(home, name);
  if (kind === undefined || found?.kind === kind) return found;
  if (found)
    throw new McptestError(
      "usage",
      `"${name}" in Radicale is ${NAMES[found.kind]}, not ${NAMES[kind]}.`,
      "Name another collection.",
    );
  const isNew = await new Writer(home).createCollection(name, kind);
  const made = await marked(home, name);
  if (made?.kind !== kind) throw notOurs(name);
  const named = { preset: "", path: name, title: name, description: "" };
  const calendar = { color: "#4a6fa5ff", components: ["VEVENT" as const, "VTODO" as const] };
  if (isNew) await restoreProperties(home, { kind, ...named, ...calendar });
  return made;
}

/** It leaves the ETag out, for which Radicale would read every item. */
async function marked(home: Home, name: string): Promise<OwnCollection | undefined> {
  const listing = await propfind(home.http, home.pathOf(name), 0, [
    "{DAV:}resourcetype",
    "{DAV:}owner",
    MARK[0],
  ]);
  if (!listing) return undefined;
  const { kind, shared } = collectionOf(listing.self);
  if (shared) throw sharedInPlaceOf(name);
  if (!textOf(listing.self, MARK[0])) throw notOurs(name);
  return { name, kind };
}

function notOurs(name: string): McptestError {
  return new McptestError(
    "refused",
    `The collection "${name}" in Radicale does not carry mcptest's mark, so it may be a link to another user's.`,
    "Write only to a collection that mcptest has made. It makes one that is missing.",
  );
}
