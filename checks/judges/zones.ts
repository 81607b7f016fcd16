// Which clock a time with no offset may be on.
import { timeZoneOf } from "../../project/config/connector-schema.js";
import { Failure, Unreadable } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { isZone } from "../mapping/wall-time.js";

/** That of the seeded account's owner. */
const HOME_ZONE = "Europe/Berlin";
const ZONE_NAME =
  /\b(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|US|Etc)(?:\/[\w+-]+)+/g;

/** From UTC-12 to UTC+14, by quarters of an hour. */
export const EVERY_OFFSET_MS = Array.from({ length: 26 * 4 + 1 }, (_, index) => (index - 12 * 4) * 900_000);

/** A time with no zone that is right on some clock, but not on one that the server is known to use. */
export class OtherClock extends Unreadable {
  /** @param zones Those in which it is right. */
  constructor(
    readonly reply: Reply,
    readonly time: string,
    readonly zones: readonly string[],
  ) {
    super(
      `The reply's time has no offset, and is right in ${zones.join(" or ")}. Set \`timeZone\` if the server uses that.`,
    );
    this.because("Times come with no zone: set `timeZone` to the one that the server prints them in.");
  }

  /** A server may have a zone built in, but UTC in place of its own is an offset that was dropped. */
  get failure(): Failure | undefined {
    const { config } = this.reply;
    const zone = timeZoneOf(config);
    if (zone === undefined || (config.timeZone === undefined && !this.zones.includes("UTC")))
      return undefined;
    return new Failure(
      `The reply has "${this.time}" with no zone, which is the time in ${this.zones.join(" or ")}.`,
      `An offset, or the time in ${zone}. If the server always prints another zone's, set \`timeZone\``,
      this.reply,
    ).because("Times come with no zone, and are not on the clock of the server's zone.");
  }
}

export function zonesNamedIn(text: string): string[] {
  return [...new Set(text.match(ZONE_NAME))].filter(isZone);
}

/** The connector's `timeZone`. Without one, a command's TZ and any zone that its settings or the call name. */
export function serverZonesOf({ config, told }: Reply): string[] {
  if (config.timeZone !== undefined) return [config.timeZone];
  return [timeZoneOf(config) ?? [], zonesNamedIn(told)].flat().filter(isZone);
}

/** The item's own, the account's, this machine's, UTC, the server's, and any that the reply names. */
export function zonesMeantBy(reply: Reply, own = "UTC"): string[] {
  const local = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const all = [own, HOME_ZONE, local, "UTC", ...serverZonesOf(reply), ...zonesNamedIn(reply.text)];
  return [...new Set(all)].filter(isZone);
}
