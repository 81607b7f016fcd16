// What only mail has: the verbs send, flag and move, and the values that their arguments want.
import type { Verb } from "../mapping/subjects.js";
import type { Intent } from "./intent.js";
import type { Parameter } from "./parameters.js";
import type { Role } from "./roles.js";
import { isReadVerb, oneOf, verbOf } from "./vocabulary.js";

/** The words of a name that say it, and those that may stand beside them. */
const NAMES: Partial<Record<Verb, readonly [RegExp, RegExp]>> = {
  send: [oneOf("sends? sende[nt]?"), oneOf("smtp")],
  flag: [oneOf("flags? stars? flagged starred"), oneOf("sets? marks? as adds? updates? modify")],
  move: [oneOf("moves? verschieb(e|en|t)"), oneOf("into")],
};
const FLAGGED = /^\\?(flagged|starred|star|flag)$/i;

/** Undefined for a verb that other subjects have too. No write is tried, so its name must leave no doubt. */
export function isMailWrite({ words, noun, extras }: Intent, verb: Verb): boolean | undefined {
  const [own, beside] = NAMES[verb] ?? [];
  if (!own || !beside) return undefined;
  const isAboutMail = noun === "mail" || noun === undefined || (noun === "folder" && words.includes("to"));
  const hasOtherVerb = words.some((word) => isReadVerb(word) || verbOf(word) === "delete");
  return (
    isAboutMail &&
    !hasOtherVerb &&
    words.some((word) => own.test(word)) &&
    extras.every((word) => own.test(word) || beside.test(word))
  );
}

/** Undefined for a role that other subjects have too. */
export function mailFormsOf(
  { type, choices, words, outerWords, description }: Parameter,
  role: Role,
): unknown[] | undefined {
  const among = (pattern: RegExp, free: string): unknown[] =>
    choices.length > 0 ? choices.filter((one) => pattern.test(String(one))).slice(0, 1) : [free];
  switch (role) {
    case "sender":
      return ["{smtp.user}"];
    case "flag":
      return type === "boolean" ? [true] : among(FLAGGED, String.raw`\Flagged`);
    case "switch":
      return type === "boolean" ? [true] : among(/^(add|set|flag|star|\+)$/i, "add");
    case "enclosure":
      return /\bpaths?\b/i.test([...outerWords, ...words, description].join(" "))
        ? ["{attachment.path}"]
        : [];
    default:
      return undefined;
  }
}
