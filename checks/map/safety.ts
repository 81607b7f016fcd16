// The server may be logged in to a real account, so a tool is called only if nothing about it hints at a write.
import type { Intent } from "./intent.js";
import type { Parameter } from "./parameters.js";
import { FILLER, MAY_BE_VERB, isReadVerb, isWriteVerb, nounOf, oneOf, wordsOf } from "./vocabulary.js";

const CONJUNCTION = oneOf("and or then und oder");
/** What may stand between the start of a clause and its verb. */
const LEAD_IN = oneOf(`it this tool call also will may can \\w+ly always first afterwards
  es sie dabei danach auch`);
/** The rest of such a clause is about what the tool does not do, or about what its caller may do next. */
const ASIDE =
  /\b(not|never|without|before|use|useful|needed|required|so that|in order|for|nicht|ohne)\b[^,]*/gi;
/** Wherever in a sentence they stand. */
const TELLTALES = [
  /\b(deletes|removes|erases|purges|marks|overwrites|clears|löscht|entfernt|überschreibt)\b/i,
  /(?<!\b(?:that|which|who) )\b(is|are|be|gets?) (\w+ )?(marked|deleted|removed|moved|created|overwritten|archived|saved|written|cleared|purged)\b/i,
  /\b(wird|werden)\b.*\b(gelöscht|markiert|verschoben|angelegt|erstellt|gespeichert)/i,
  /\b(marking|deleting|removing|creating|moving|archiving|saving|clearing|overwriting) (it|them|the|each|an?|all|any|one)\b/i,
  /\bgets? rid\b|\bto (disk|a local)\b|(?<!no )\bside[ -]effect|(?<!non-)\bdestructive\b|\birreversibl/i,
];
/** A heading of a docstring, and the lines up to the next empty one. */
const SECTION = /^[ \t]*(args|arguments|parameters|examples?) *:.*(\n.*\S.*)*/gim;
const DESTINATION = /\b(confirm\w*|dry run|dest|destination|(local|output|target) (path|file|dir\w*))\b/;
const SWITCH = /\b(action|operation|op|command|method|mode)\b/;

/** Why the tool might write, or undefined for a read. An annotation can only count against a tool. */
export function whyMayWrite(intent: Intent): string | undefined {
  const { annotations = {}, description = "" } = intent.tool;
  if (!isNamedAsRead(intent)) return "its name is not that of a read";
  if (annotations.readOnlyHint === false || annotations.destructiveHint) return "its annotations say so";
  if (speaksOfWriting(description.replace(SECTION, ""))) return "its description speaks of a change";
  return intent.parameters.some(mayCauseWrite) ? "one of its arguments suggests a change" : undefined;
}

export function isNamedAsRead({ words, summary }: Intent): boolean {
  if (words.some((word) => isWriteVerb(word) || CONJUNCTION.test(word))) return false;
  const verb = words.findIndex(isReadVerb);
  if (verb >= 0) return !words.slice(0, verb).some((word) => MAY_BE_VERB.test(word));
  // With no verb that we know, any unknown word could be one.
  const isKnown = (word: string): boolean => FILLER.test(word) || (!!nounOf(word) && !MAY_BE_VERB.test(word));
  return words.every(isKnown) && isReadVerb(wordsOf(summary)[0] ?? "");
}

function speaksOfWriting(prose: string): boolean {
  // The names of other tools are no verbs.
  const sentences = prose
    .replace(/`[^`]*`|\w+(?:_\w+)+/g, "x")
    .split(/[.!?;:](?:\s|$)|\n\s*(?:\n|[-*] )|[()—]/);
  return sentences.some((sentence, index) => {
    const text = sentence.replace(ASIDE, (aside) => /\b(?:and|but|then) \w+s\b.*/s.exec(aside)?.[0] ?? "");
    if (TELLTALES.some((pattern) => pattern.test(text))) return true;
    return text.split(/,|\b(?:and|or|then|but|und|oder)\b/i).some((clause) => {
      const [verb = "", next = ""] = wordsOf(clause).filter((word) => !LEAD_IN.test(word));
      const hasObject = /^(it|them|the|an?|each|all|every)$/.test(next);
      // After the summary, such a verb is mostly about how the backend works.
      if (index > 0 && /^(stores|runs|makes|links)$/.test(verb)) return false;
      // "Empty if there is none" and "Set limit to 5" change nothing.
      const isAmbiguous =
        MAY_BE_VERB.test(verb) || /^(empty|set|new|complete|change|reply|run|make)$/.test(verb);
      return isAmbiguous ? hasObject : isWriteVerb(verb) && next !== "";
    });
  });
}

function mayCauseWrite({ words, type, choices, fallback, description }: Parameter): boolean {
  if (type === "boolean" && fallback === false && !words.includes("confirm")) return false;
  const name = words.join(" ");
  if (type === "boolean" && fallback === true && speaksOfWriting(description)) return true;
  if (DESTINATION.test(name)) return true;
  if (SWITCH.test(name))
    return choices.length === 0
      ? !name.includes("mode")
      : choices.some((choice) => wordsOf(String(choice)).some(isWriteVerb));
  return type === "boolean"
    ? words.some(isWriteVerb) && words[0] !== "include"
    : /^(mark|save|move|set)\b/.test(name);
}
