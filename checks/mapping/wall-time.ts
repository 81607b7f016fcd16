// Between instants and the clock of a zone.

/** What a clock in the zone shows at that instant, read as UTC. */
export function wallTime(ms: number, timeZone: string): number {
  return Date.parse(`${new Date(ms).toLocaleString("sv-SE", { timeZone }).replace(" ", "T")}Z`);
}

/** The instant at which the zone's clock shows this. The second step is for a clock change in between. */
export function instantAt(wallMs: number, timeZone: string): number {
  const guess = 2 * wallMs - wallTime(wallMs, timeZone);
  return guess + wallMs - wallTime(guess, timeZone);
}

export function isZone(name: string): boolean {
  try {
    return Number.isFinite(wallTime(0, name));
  } catch {
    return false;
  }
}

/** In UTC, and without milliseconds where there are none. */
export function instantOf(ms: number): string {
  return new Date(ms).toISOString().replace(".000", "");
}
