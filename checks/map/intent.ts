// What a tool's name and description say that it does.
import type { Tool } from "@modelcontextprotocol/client";
import type { Verb } from "../mapping/subjects.js";
import { parametersOf, type Parameter } from "./parameters.js";
import { FILLER, MAY_BE_VERB, isWriteVerb, nounOf, verbOf, wordsOf, type Noun } from "./vocabulary.js";

export interface Intent {
  readonly tool: Tool;
  readonly parameters: readonly Parameter[];
  /** Those of its name, without the server's own prefix. */
  readonly words: readonly string[];
  /** The first sentence of its description. */
  readonly summary: string;
  readonly verb?: Verb | "put";
  readonly noun?: Noun;
  /** Words of its name that may make it a special case of the operation, or another one. */
  readonly extras: readonly string[];
}

const PREPOSITION = /^(in|by|with|from|for|of|to|im|nach)$/;
const CONTAINERS: readonly (Noun | undefined)[] = ["calendar", "addressbook", "notebook", "folder"];

export function intentsOf(tools: readonly Tool[]): Intent[] {
  const names = tools.map(({ name }) => wordsOf(name));
  const isBrand = (word: string): boolean =>
    !(verbOf(word) ?? nounOf(word)) &&
    !isWriteVerb(word) &&
    !MAY_BE_VERB.test(word) &&
    names.filter((words) => words[0] === word || words.at(-1) === word).length >
      Math.max(1, tools.length / 3);
  return tools.map((tool, index) =>
    intentOf(
      tool,
      (names[index] ?? []).filter((word) => !isBrand(word)),
    ),
  );
}

function intentOf(tool: Tool, words: readonly string[]): Intent {
  const summary = (tool.description ?? tool.title ?? "").trim().split(/[.!](?:\s|$)|\n\s*\n/)[0] ?? "";
  const described = wordsOf(summary);
  const verbWord = words.find(verbOf);
  const end = words.findIndex((word, index) => PREPOSITION.test(word) && words.slice(0, index).some(nounOf));
  const nouns = words.slice(0, end < 0 ? undefined : end).flatMap((word) => nounOf(word) ?? []);
  const named = nouns.findLast((noun) => !CONTAINERS.includes(noun)) ?? nouns.at(-1);
  // In `calendar_delete` the noun may be only a prefix, so the description has the last word.
  const isPrefix = nouns.length === 1 && words.findIndex(nounOf) < words.findIndex(verbOf);
  const noun = named && !(isPrefix && CONTAINERS.includes(named)) ? named : (objectOf(described) ?? named);
  const holders = noun === "attachments" ? ["notes", "mail"] : [];
  const own = [noun, ...CONTAINERS, ...holders].filter((one) => one !== "other");
  const isPlain = (word: string): boolean =>
    word === verbWord || FILLER.test(word) || own.includes(nounOf(word) ?? "other");
  return {
    tool,
    parameters: parametersOf(tool),
    words,
    summary,
    verb: verbOf(verbWord ?? described[0] ?? ""),
    noun,
    extras: words.filter((word) => !isPlain(word)),
  };
}

/** The last of the first nouns in a row: "a calendar event" is an event, "a calendar and its events" is not. */
function objectOf(words: readonly string[]): Noun | undefined {
  const nouns = words.map(nounOf);
  const first = nouns.findIndex(Boolean);
  return first < 0 ? undefined : nouns.find((_, index) => index >= first && !nouns[index + 1]);
}
