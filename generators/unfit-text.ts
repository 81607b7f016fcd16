import { nameOfCharacter } from "../seeds/characters.js";

/** A text that a generator cannot write as `expect` has it. The workshop adds the seed and the field. */
export class UnfitText extends Error {
  constructor(
    /** The field's value, or a text that ends with it. */
    readonly value: string | object,
    problem: string,
  ) {
    super(problem);
  }

  static at(text: string, character: string, reason: string): UnfitText {
    return new UnfitText(text, `it has the character ${nameOfCharacter(character)}, ${reason}`);
  }

  /** Such as ".blocks[2].paragraph". Several fields may have the same text. */
  fieldsIn(content: object): string[] {
    const all = fieldsOf(content, "");
    const endsWith = (end: unknown): boolean =>
      typeof this.value === "string" && typeof end === "string" && end !== "" && this.value.endsWith(end);
    const same = all.filter(([value]) => value === this.value);
    const found = same.length > 0 ? same : all.filter(([value]) => endsWith(value));
    return found.length > 0 ? found.map(([, path]) => path) : [""];
  }
}

export class WrongPageCount extends UnfitText {
  constructor(
    pdf: object,
    readonly count: number,
  ) {
    super(pdf, `its blocks fill ${count} pages. Write \`pages: ${count}\` beside them`);
  }
}

function fieldsOf(value: unknown, path: string): [value: unknown, path: string][] {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [
    [value, path],
    ...members.flatMap(([key, member]) =>
      fieldsOf(member, path + (Array.isArray(value) ? `[${key}]` : `.${key}`)),
    ),
  ];
}

/** Where a user's seed holds each content, for the message if it cannot be made. */
export const ORIGINS = new WeakMap<object, { readonly id: string; readonly field: string }>();
