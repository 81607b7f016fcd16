import { choose, type SeedOptions } from "../engine/fixtures/choice.js";
import { McptestError } from "../support/errors.js";
import { isFiller } from "../manifest/filler.js";
import { KINDS } from "../manifest/kinds.js";
import { lastChoice } from "../engine/fixtures/last-choice.js";
import type { Item, Kind } from "../manifest/schema.js";
import { PRESETS } from "../manifest/presets.js";
import { namesOf, progressOf, topicsOf } from "../manifest/topics.js";
import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { selector, type Selection } from "../engine/session.js";

export interface ListOptions extends Omit<RunOptions, "dryRun">, Selection, SeedOptions {
  /** By default all, less the filler of `large`. With [], here or in the config, the user's: `include` and `own`. */
  readonly presets?: readonly string[];
  /** Each must occur in the item's id, description, path or expected answer. One that is an id gives that item. */
  readonly words?: readonly string[];
  readonly kinds?: readonly string[];
  readonly quirks?: readonly string[];
}

type Unbuilt<T> = T extends unknown ? Omit<T, "size" | "sha256" | "sha1" | "attachments"> : never;

/** An item as the manifest has it, less what only generating can tell. */
export type ListedItem = Unbuilt<Item>;

export interface Listing extends Report {
  readonly referenceDate: string;
  readonly items: readonly ListedItem[];
  /** How many filler items fit too. */
  readonly fillerLeftOut: number;
}

const USERS_PRESETS = ["include", "own"];
const UNKNOWN_UNTIL_BUILT = ["size", "sha256", "sha1", "attachments"];

export async function list(project: Project, options: ListOptions): Promise<Listing> {
  const found = { referenceDate: "", items: [] as ListedItem[], fillerLeftOut: 0 };
  const report = await Run.of({ ...options, dryRun: true }, async ({ signal, reporter }) => {
    const { words = [], quirks } = options;
    // The user's seeds may then have ids and paths that ours have too.
    const wantsNone = (options.presets ?? project.config.presets)?.length === 0;
    const presets = wantsNone ? USERS_PRESETS : options.presets;
    assertKnown("preset", presets, [...PRESETS, ...USERS_PRESETS]);
    const kinds = await kindsOf(project, options);
    const ours = PRESETS.filter((name) => presets?.includes(name) ?? true);
    const last = await lastChoice(project.config);
    const choice = choose({ ...options, presets: ours }, project.config, last, reporter);
    const request = { ...choice, signal, reporter, isExcerpt: presets !== undefined };
    const { items } = (await project.planFixtures(request)).preview;
    assertKnown("quirk", quirks, [...new Set(items.flatMap(({ quirk }) => quirk ?? []))].sort());

    const chosen = items.filter(
      ({ kind, preset, quirk = "" }) =>
        kinds.includes(kind) && (presets?.includes(preset) ?? true) && (quirks?.includes(quirk) ?? true),
    );
    const named = words.length === 1 ? chosen.find(({ id }) => id === words[0]) : undefined;
    const fitting = named ? [named] : chosen.filter(holdsAll(words));
    const shown = named || presets ? fitting : fitting.filter((item) => !isFiller(item));
    found.referenceDate = choice.referenceDate;
    found.items = shown.map(unbuilt);
    found.fillerLeftOut = fitting.length - shown.length;
  });
  return { ...report, ...found };
}

async function kindsOf(project: Project, options: ListOptions): Promise<Kind[]> {
  assertKnown("kind", options.kinds, KINDS);
  const isSelected = selector(project, options);
  const targets = options.only && (await project.targets()).filter(({ name }) => isSelected(name));
  return KINDS.filter(
    (kind) =>
      (options.kinds?.includes(kind) ?? true) && (targets?.some(({ kinds }) => kinds.includes(kind)) ?? true),
  );
}

function assertKnown(what: string, given: readonly string[] | undefined, known: readonly string[]): void {
  const unknown = given?.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const hint = known.length > 0 ? `Choose from: ${known.join(", ")}.` : `These presets have no ${what}s.`;
  throw new McptestError("usage", `There is no ${what} "${unknown}".`, hint);
}

function holdsAll(words: readonly string[]): (item: Item) => boolean {
  const folded = (text: string): string => text.normalize("NFC").toLowerCase();
  const wanted = words.map(folded);
  if (wanted.length === 0) return () => true;
  return (item) => {
    const { id, kind, about, path, mediaType, marker, quirk, source, expect } = item;
    const own = [id, kind, about, path, mediaType, marker, quirk, source, expect];
    const text = folded(textsIn([own, topicsOf(item), namesOf(item), progressOf(item)]).join("\n"));
    return wanted.every((word) => text.includes(word));
  };
}

function textsIn(value: unknown): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(textsIn);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}

function unbuilt(item: Item): ListedItem {
  const fields = Object.entries(item).filter(([name]) => !UNKNOWN_UNTIL_BUILT.includes(name));
  return Object.fromEntries(fields) as ListedItem;
}
