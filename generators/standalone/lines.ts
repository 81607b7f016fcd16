// Cuts a plain text into what a format can hold.

/** Without the blank ones. */
export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
}

/** Breaks only at white space, so that a search finds every word. */
export function wrapped(text: string, columns: number): string[] {
  const piece = new RegExp(`\\S(?:[^]{0,${Math.max(columns - 2, 0)}}\\S(?!\\S)|\\S*)`, "gu");
  return linesOf(text).flatMap((line) => line.match(piece) ?? []);
}

export function inGroupsOf<T>(size: number, all: readonly T[]): T[][] {
  const length = Math.max(Math.ceil(all.length / size), 1);
  return Array.from({ length }, (_, index) => all.slice(index * size, (index + 1) * size));
}
