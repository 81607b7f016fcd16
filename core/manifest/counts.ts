import { McptestError } from "../support/errors.js";

/** Each is just past where a real connector gave up. `calendars` are the small ones beside the large one. */
export const USUAL_COUNTS = {
  events: 6000,
  calendars: 28,
  contacts: 2000,
  folders: 450,
  mails: 2500,
  notes: 5100,
};

/** How much the `large` preset holds. */
export type Counts = Readonly<Record<keyof typeof USUAL_COUNTS, number>>;

export const COUNTED = Object.keys(USUAL_COUNTS) as (keyof Counts)[];

/** Ten times the usual is the most that has been measured. */
export const limitOf = (name: keyof Counts): number => USUAL_COUNTS[name] * 10;

export function countsOf(chosen: Partial<Counts> | undefined, scale: number): Counts {
  if (!(scale > 0 && Number.isFinite(scale)))
    throw new McptestError(
      "usage",
      `The scale ${scale} is not a number above 0.`,
      "Give one such as 0.1 or 2.",
    );
  const counts = COUNTED.map((name) => {
    const unscaled = chosen?.[name] ?? USUAL_COUNTS[name];
    // A small scale must not switch a kind off.
    const count = Math.max(Math.round(unscaled * scale), Math.sign(unscaled));
    if (count <= limitOf(name)) return [name, count];
    throw new McptestError(
      "usage",
      `At scale ${scale} the large preset has ${count} ${name}, and the limit is ${limitOf(name)}.`,
      `Lower the scale or \`counts.${name}\`.`,
    );
  });
  return Object.fromEntries(counts) as Counts;
}
