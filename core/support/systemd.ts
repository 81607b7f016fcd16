import { McptestError } from "./errors.js";

/** One word of a unit file, in which no quote or specifier has a meaning. */
export function quote(word: string): string {
  if (/\p{Cc}/u.test(word)) {
    throw new McptestError(
      "config",
      `${JSON.stringify(word)} holds a control character, which a unit file cannot.`,
      "Rename the folder.",
    );
  }
  return `"${word.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
}

/** The value of an ExecStart, where a `$` would begin a variable. */
export function execLine(words: readonly string[]): string {
  return words.map((word) => quote(word).replaceAll("$", "$$$$")).join(" ");
}
