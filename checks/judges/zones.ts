// Which clock a time with no offset may be on.
import type { Reply } from "../client/reply.js";

/** That of the seeded account's owner. */
const HOME_ZONE = "Europe/Berlin";
const ZONE_NAME =
  /\b(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|US|Etc)(?:\/[\w+-]+)+/g;

/** From UTC-12 to UTC+14, by quarters of an hour. */
export const EVERY_OFFSET_MS = Array.from({ length: 26 * 4 + 1 }, (_, index) => (index - 12 * 4) * 900_000);

export function zonesNamedIn(text: string): string[] {
  return [...new Set(text.match(ZONE_NAME))].filter(isZone);
}

/** The item's own, the account's, this machine's, UTC, and any that the server is told or names. */
export function zonesMeantBy(reply: Reply, own = "UTC"): string[] {
  const local = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [...new Set([own, HOME_ZONE, local, "UTC", ...zonesNamedIn(`${reply.told}\n${reply.text}`)])].filter(
    isZone,
  );
}

/** What a clock in the zone shows at that instant, read as UTC. */
export function wallTime(ms: number, timeZone: string): number {
  return Date.parse(`${new Date(ms).toLocaleString("sv-SE", { timeZone }).replace(" ", "T")}Z`);
}

function isZone(name: string): boolean {
  try {
    return Number.isFinite(wallTime(0, name));
  } catch {
    return false;
  }
}
