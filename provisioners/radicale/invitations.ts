// With its `email` hook, Radicale mails an event's attendees when the event is written or deleted, alone or with
// its calendar. No request shows whether the hook is on. It mails nobody when a task takes the event's place,
// when the calendar is replaced by an empty one, or when the whole home is deleted.
import { reservedAddress } from "../../core/manifest/reserved-address.js";
import { contentLines } from "../../core/support/content-lines.js";
import { download, type StoredItem } from "./download.js";
import type { LiveCollection } from "./home.js";
import type { Access } from "./job.js";

/** An event on the server that has an attendee with a real address. */
export interface Invitation {
  readonly name: string;
  readonly etag: string;
  /** As it is written there. */
  readonly uid: string;
}

export const REAL_ATTENDEE = "an attendee with a real address, whom the server may mail";

export function hasRealAttendee(text: string): boolean {
  return contentLines(text).some(
    ({ name, value, within }) =>
      name === "ATTENDEE" && within[1]?.name === "VEVENT" && reservedAddress(value) !== value,
  );
}

/** @param names By default all that the collection holds. */
export async function invitationsIn(
  { home, context, alone }: Access,
  collection: LiveCollection,
  names?: readonly string[],
): Promise<Invitation[]> {
  if (alone || collection.kind !== "calendar") return [];
  const found: Invitation[] = [];
  const wanted = names ?? [...(await home.items(collection)).keys()];
  for await (const batch of download(home, context.reporter, collection, wanted))
    found.push(...batch.flatMap((item) => invitationOf(item) ?? []));
  return found;
}

export function invitationOf({ name, etag, content }: StoredItem): Invitation | undefined {
  const text = content.toString();
  if (!hasRealAttendee(text)) return undefined;
  const uid = contentLines(text).find((line) => line.name === "UID" && line.within.length === 2);
  return { name, etag, uid: uid?.value ?? "" };
}
