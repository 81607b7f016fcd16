import { uidOf } from "../../seeds/builders.js";
import type { EventContent } from "../../seeds/content/calendar.js";
import type { Mailbox } from "../../seeds/content/mail.js";
import { newId, seedOf, type Fields } from "./compose.js";
import type { Setting } from "./entry.js";

/** The fields of an event that needs the guest's answer, and those of the mail that asks for it (RFC 6047). */
export function invitationOf(
  given: Fields,
  organizer: Mailbox,
  guest: Mailbox,
  setting: Setting,
): { event: Fields; mail: Fields } {
  const id = newId("event");
  const others = given.attendees ?? [];
  const attendees = Array.isArray(others)
    ? [{ ...guest, status: "NEEDS-ACTION" }, ...(others as unknown[])]
    : others;
  const event = { uid: uidOf(id), organizer, ...given, attendees };
  const invitation = seedOf("event", id, event, setting).content as EventContent;
  const { summary, start, zone } = invitation;
  const subject = `Invitation: ${summary.replace(/\s+/g, " ")}`;
  const text = `${organizer.name} invites you to "${summary}" on ${start.replace("T", " at ")} (${zone}).`;
  return { event, mail: { from: organizer, to: guest, subject, text, invitation } };
}
