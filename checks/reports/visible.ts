import { printable } from "../../core/support/printable.js";

/** Spells out the characters that would hide, end the line, or turn the text around them backwards. */
export function visibleLine(text: string): string {
  return printable(text).replace(
    /[\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );
}

export function visibleText(text: string): string {
  return text.split(/\r?\n/).map(visibleLine).join("\n");
}
