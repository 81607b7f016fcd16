// The date, the presets and the scale stay from run to run. The manifest says what they were, but not why.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { choiceKey, type Choice, type LastChoice } from "./choice.js";
import { unlessMissing } from "./errors.js";
import { writeAtomically } from "./files.js";
import { parseObject } from "./json.js";
import { Manifest } from "./manifest.js";
import type { ProjectConfig } from "./project.js";
import { isFirstMonday } from "./reference-date.js";

const CHOICE_FILE = ".choice.json";

type Folders = Pick<ProjectConfig, "output" | "fixtures">;

/** A private folder follows the config's, except for what was chosen for it since that one last changed. */
export async function lastChoice({ output, fixtures }: Folders): Promise<LastChoice | undefined> {
  const shared = await choiceIn(output);
  if (fixtures === output) return shared;
  const own = await choiceIn(fixtures);
  return own && own.follows === (shared && choiceKey(shared)) ? own : (shared ?? own);
}

export async function saveChoice(folders: Folders, { referenceDate, isDateKept }: LastChoice): Promise<void> {
  const { output, fixtures } = folders;
  const shared = fixtures === output ? undefined : await choiceIn(output);
  const text = `${JSON.stringify({ referenceDate, isDateKept, follows: shared && choiceKey(shared) })}\n`;
  if ((await textIn(fixtures)) !== text) await writeAtomically(join(fixtures, CHOICE_FILE), text);
}

async function choiceIn(folder: string): Promise<(LastChoice & { follows: unknown }) | undefined> {
  const [manifest, text] = await Promise.all([Manifest.load(folder), textIn(folder)]);
  if (!manifest) return undefined;
  const { referenceDate, presets, scale, counts }: Choice = manifest.data;
  const saved = parseObject(text);
  // With nothing on file, any day but the default one was asked for.
  const isDateKept =
    saved?.referenceDate === referenceDate ? saved.isDateKept === true : !isFirstMonday(referenceDate);
  return { referenceDate, presets, scale, counts, isDateKept, follows: saved?.follows };
}

async function textIn(folder: string): Promise<string> {
  return (await unlessMissing(readFile(join(folder, CHOICE_FILE), "utf8"))) ?? "";
}
