import type { Manifest } from "../manifest.js";
import type { Reporter } from "../reporter.js";
import type { Member } from "../session.js";

/** The domains of RFC 2606, which take no mail. */
const RESERVED = /[@.](example(\.(com|net|org))?|invalid|test|localhost)$/i;

/** A calendar server can be set to mail an event's attendees, and a user's export has real ones. */
export function warnOfInvitations(members: readonly Member[], manifest: Manifest, reporter: Reporter): void {
  const shared = members.find(({ hasOtherUsers, kinds }) => hasOtherUsers && kinds.includes("event"));
  if (!shared) return;
  const [first, ...others] = manifest
    .ofKind("event")
    .filter(
      ({ expect }) => expect.type === "event" && expect.attendees.some(({ address }) => isReal(address)),
    );
  if (!first) return;
  const events = others.length > 0 ? `${first.id} and ${others.length} more have` : `${first.id} has`;
  reporter.warn(
    `${events} attendees with real addresses. If ${shared.label} is set to send invitations, ` +
      "they get a mail whenever such an event is seeded, repaired or removed.",
  );
}

function isReal(address: string): boolean {
  return address.includes("@") && !RESERVED.test(address);
}
