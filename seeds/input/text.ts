// The kinds of text, by what their formats can hold.
/* eslint-disable no-control-regex -- control characters are the subject */
import { z } from "zod";
import { nameOfCharacter } from "../characters.js";
import { write } from "./check.js";

export type Text = z.ZodType<string>;

export function without(text: Text, characters: RegExp, reason: string): Text {
  return text.superRefine((value, context) => {
    const [character] = characters.exec(value) ?? [];
    if (character)
      context.addIssue(`it has the character ${nameOfCharacter(character)}, ${reason}. Leave it out`);
  });
}

export function suchThat(text: Text, fits: (value: string) => boolean, wanted: string): Text {
  return text.refine(fits, { error: write(wanted), abort: true });
}

export function matching(text: Text, pattern: RegExp, wanted: string): Text {
  return suchThat(text, (value) => pattern.test(value), wanted);
}

export function filled(text: Text): Text {
  return matching(text, /[^]/, "at least one character");
}

/** What is stored byte for byte. */
export const unicode = without(z.string(), /\p{Surrogate}/u, "which is half of a surrogate pair");

/** For iCalendar, vCard, XML and PDF, which have no control character but the tab and the line break. */
export const prose = without(
  unicode,
  /[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]/,
  "which this format cannot hold",
);

export const line = without(prose, /[\r\n]/, "but must be one line");

/** For a name, and for an XML attribute, where a tab would be read as a space. */
export const name = without(line, /\t/, "which this field cannot hold");

export const withoutNul = without(unicode, /\0/, "which this field cannot hold");

export const path = suchThat(
  withoutNul,
  (value) => value.split("/").every((part) => !["", ".", ".."].includes(part)),
  'a relative path with no empty, "." or ".." part, which could lead out of its folder',
);

export const mediaType = matching(name, /^[\w.+-]+\/[\w.+-]+(;[ -~]*)?$/, "a type such as text/plain");
