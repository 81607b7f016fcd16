// Radicale has no request that ends a sync token. A token dies with the collection's history.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { MOST_WRITES } from "../../core/engine/plan.js";
import { McptestError } from "../../core/support/errors.js";
import { propfind, textOf, XML_HEADERS } from "../../core/support/webdav.js";
import { escapeXml } from "../../core/support/xml.js";
import { placeholderTask } from "./bulk-body.js";
import { download, type StoredItem } from "./download.js";
import type { Home, LiveCollection } from "./home.js";
import { invitationOf, REAL_ATTENDEE } from "./invitations.js";
import type { Access } from "./job.js";
import { ownCollection } from "./own-collection.js";
import { liveSeedOf, restoreProperties } from "./properties.js";
import { removeCollection } from "./removal.js";
import { Writer } from "./writer.js";

const TOKEN = "{DAV:}sync-token";
const PASSING = "mcptest-passing";
const PASSING_CARD = `BEGIN:VCARD\r\nVERSION:3.0\r\nUID:${PASSING}\r\nFN:${PASSING}\r\nEND:VCARD\r\n`;

/** The items, their ETags and the collection's name, description and colour stay. */
export async function expireSyncToken(access: Access, name: string): Promise<void> {
  const { home, folder } = access;
  const collection = (await ownCollection(home, name)) && (await home.collection(name));
  if (!collection)
    throw new McptestError(
      "usage",
      `Radicale has no collection "${name}".`,
      "Name one such as calendar-test.",
    );
  const token = await tokenOf(home, name);
  const names = [...(await home.items(collection)).keys()];
  if (folder === undefined) await rebuild(access, collection, names);
  else
    for (const part of ["history", "sync-token"])
      await rm(join(folder, name, ".Radicale.cache", part), { recursive: true, force: true });
  // With no item and no history, the token would be the one that every new collection has.
  if (names.length === 0) await leaveHistory(home, collection);
  if (await isAccepted(home, name, token))
    throw new McptestError(
      "server",
      `Radicale still accepts the old sync token of "${name}".`,
      "It keeps its history outside the collection. Turn use_cache_subfolder_for_history and _synctoken off.",
    );
}

async function rebuild(access: Access, collection: LiveCollection, names: readonly string[]): Promise<void> {
  const { home, context } = access;
  const { name, kind } = collection;
  const refusal = (cause: string, hint: string): McptestError =>
    new McptestError(
      "refused",
      `To expire its token, "${name}" in Radicale is written anew, but ${cause}.`,
      hint,
    );
  if (names.length > MOST_WRITES)
    throw refusal(
      `its ${names.length} items would block the server's other users`,
      "Use a smaller collection.",
    );
  const items: StoredItem[] = [];
  for await (const batch of download(home, context.reporter, collection, names)) items.push(...batch);
  const invitation = items.find(invitationOf);
  if (invitation) throw refusal(`${invitation.name} has ${REAL_ATTENDEE}`, "Add .invalid to the address.");

  const [writer, properties] = [new Writer(home), await liveSeedOf(home, collection)];
  const outcome = await removeCollection(access, writer, collection);
  if (outcome === "forbidden")
    throw refusal("the server forbids that (403)", "Allow permit_overwrite_collection.");
  if (outcome === "overtaken") throw refusal("a client is writing to it", "Wait for the client first.");
  if (outcome === "deleted") await ownCollection(home, name, properties.kind);
  await restoreProperties(home, properties);
  for (const item of items)
    await writer.putItem({ name, kind }, item.name, item.content.toString(), undefined, []);
}

async function leaveHistory(home: Home, collection: LiveCollection): Promise<void> {
  const writer = new Writer(home);
  const text = collection.kind === "addressbook" ? PASSING_CARD : placeholderTask(PASSING);
  await writer.putItem(collection, PASSING, text, undefined, []);
  await writer.deleteItem(collection.name, PASSING);
}

async function tokenOf(home: Home, name: string): Promise<string> {
  const listing = await propfind(home.http, home.pathOf(name), 0, [TOKEN]);
  return (listing && textOf(listing.self, TOKEN)) ?? "";
}

async function isAccepted(home: Home, name: string, token: string): Promise<boolean> {
  const { status } = await home.http.send({
    method: "REPORT",
    path: home.pathOf(name),
    headers: XML_HEADERS,
    body: `<sync-collection xmlns="DAV:"><sync-token>${escapeXml(token)}</sync-token><prop/></sync-collection>`,
    expect: [207, 403, 409],
  });
  return status === 207;
}
