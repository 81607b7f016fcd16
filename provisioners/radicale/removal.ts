import { McptestError } from "../../core/support/errors.js";
import { Progress } from "../../core/support/progress.js";
import { listed } from "../../core/engine/refused-items.js";
import type { LiveCollection } from "./home.js";
import { invitationsIn } from "./invitations.js";
import type { Access } from "./job.js";
import { planUnsharing, sharesOf } from "./shares.js";
import type { Writer } from "./writer.js";

/**
 * Deletes the collection, or else puts an empty one of this kind in its place, as far as the server's settings
 * allow. No item is written to, since the collection may be a symlink to another user's.
 */
export async function removeCollection(
  access: Access,
  writer: Writer,
  collection: LiveCollection,
  kind = collection.kind,
): Promise<"deleted" | "emptied" | "forbidden" | "overtaken"> {
  const { name } = collection;
  if (access.alone || collection.kind !== "calendar")
    return (await writer.deleteCollection(name)) ? "deleted" : writer.emptyCollection(collection, kind);

  // Deleting a full calendar would send a cancellation for each event.
  const outcome = await writer.emptyCollection(collection, kind);
  if (outcome === "overtaken") return outcome;
  if (outcome === "forbidden" && (await invitationsIn(access, collection)).length > 0) {
    throw new McptestError(
      "server",
      `"${name}" in Radicale has events with real attendees, whom the server may mail if it is deleted, ` +
        "and the server forbids emptying it first (403).",
      "Remove it from Radicale's storage folder, or allow permit_overwrite_collection.",
    );
  }
  return (await writer.deleteCollection(name)) ? "deleted" : outcome;
}

/** Throws if anything stays. The login then stays too, so that the account is still known to be ours. */
export async function removeHome(access: Access, writer: Writer): Promise<void> {
  const { home, context } = access;
  await planUnsharing(access, await sharesOf(access)).apply();
  if (await writer.deleteCollection()) return;
  const own = (await home.collections()).filter(({ shared }) => !shared);
  const progress = new Progress(context.reporter, "Radicale: deleting collection", own.length);
  const left: string[] = [];
  for (const collection of own) {
    if ((await removeCollection(access, writer, collection)) !== "deleted") left.push(collection.name);
    progress.advance();
  }
  if (left.length === 0) return;
  throw new McptestError(
    "server",
    listed(
      `Radicale forbids deleting these collections of "${context.user}", so the account stays:`,
      left.sort(),
    ),
    `Remove the folder collection-root/${context.user} from Radicale's storage, or allow ` +
      "permit_delete_collection. Then run `mcptest destroy` again.",
  );
}
