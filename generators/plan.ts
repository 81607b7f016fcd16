import { stat } from "node:fs/promises";
import { McptestError, messageOf, systemCode, unlessMissing } from "../core/errors.js";
import type { Kind } from "../core/manifest-schema.js";
import { Manifest, MANIFEST_FILE } from "../core/manifest.js";
import type { Change } from "../core/plan.js";
import type { Task } from "../core/reporter.js";
import type { Catalogue } from "../seeds/index.js";
import {
  checksumsOf,
  formatIndex,
  INDEX_FILE,
  parseIndex,
  type BuildIndex,
  type Checksums,
} from "./build-index.js";
import { manifestOf, outputsOf, type Output } from "./layout.js";
import { OutputFolder } from "./output-folder.js";
import { Recipes } from "./recipes.js";
import { workFor, Workshop } from "./workshop.js";

export interface Ffmpeg {
  /** The program's path, if there is one already. Installs nothing. */
  find(): Promise<string | undefined>;
  /** The program's path, after installing it if need be. */
  ensure(): Promise<string>;
}

export interface BuildOptions extends Task {
  readonly output: string;
  /** Builds only these. Items of other kinds stay in the manifest while their files are current. */
  readonly kinds?: readonly Kind[];
  readonly ffmpeg: Ffmpeg;
}

export interface FixturePlan {
  /** By path in the output folder. Empty exactly when that is current. */
  readonly changes: Change[];
  /** The manifest as it will be, with size 0 and empty checksums where only building can tell. */
  readonly preview: Manifest;
  apply(): Promise<Manifest>;
}

const UNKNOWN: Checksums = { size: 0, sha256: "", sha1: "" };
const FILES_AT_ONCE = 32;

/** Stands for an ffmpeg build. Asking it for its version would take longer than the rest of planning. */
async function buildOf(program: string | undefined): Promise<string | undefined> {
  const stats = program === undefined ? undefined : await unlessMissing(stat(program));
  return stats && `${stats.size}@${Math.floor(stats.mtimeMs / 1000)}`;
}

function textOf(manifest: Manifest): string {
  return `${JSON.stringify(manifest.data, null, 2)}\n`;
}

export function planCatalogue(catalogue: Catalogue, options: BuildOptions): Promise<FixturePlan> {
  return explainingFileErrors(options.output, () => plan(catalogue, options));
}

async function plan(catalogue: Catalogue, options: BuildOptions): Promise<FixturePlan> {
  const { output, kinds, ffmpeg, signal, reporter } = options;
  signal.throwIfAborted();
  const folder = new OutputFolder(output);
  const recipes = new Recipes();
  const outputs = outputsOf(catalogue, recipes);
  const files = outputs.map(({ file }) => file);
  const { present, strays } = folder.survey([...files, MANIFEST_FILE, INDEX_FILE]);
  const read = (file: string): string | undefined => (present.has(file) ? folder.readText(file) : undefined);
  const index: BuildIndex = parseIndex(read(INDEX_FILE));
  const build = await buildOf(await ffmpeg.find());

  const recordOf = ({ file, recipe }: Output): Checksums | undefined => {
    const record = index.get(file);
    // With no ffmpeg in sight, what an earlier one encoded stays good.
    const sameBuild = !recipe.usesFfmpeg || build === undefined || record?.ffmpeg === build;
    return record?.recipe === recipe.key && sameBuild ? record : undefined;
  };
  const intact = outputs.filter((item) => {
    const record = recordOf(item);
    return record && present.has(item.file) && folder.holds(item.file, record);
  });
  const current = new Set(intact);
  const stale = outputs.filter(
    (item) => !current.has(item) && (!item.kind || !kinds || kinds.includes(item.kind)),
  );
  const atHand = new Map(intact.map(({ file, recipe }) => [recipe.key, () => folder.read(file)]));
  const work = workFor(
    stale.map(({ recipe }) => recipe),
    atHand,
  );

  const known = new Map([...intact, ...stale].map((item) => [item.file, recordOf(item) ?? UNKNOWN]));
  const preview = manifestOf(output, catalogue, (file) => known.get(file));
  const manifestText = read(MANIFEST_FILE);
  const changed = stale.map(({ file }) => file);
  if (manifestText !== textOf(preview)) {
    // Throws rather than let us overwrite what a newer mcptest wrote.
    if (manifestText !== undefined) await Manifest.load(output);
    changed.push(MANIFEST_FILE);
  }
  const changes: Change[] = [
    ...strays.map((item) => ({ action: "delete" as const, item })),
    ...changed.map((item) => ({
      action: present.has(item) ? ("update" as const) : ("create" as const),
      item,
    })),
  ];

  async function apply(): Promise<Manifest> {
    if (changes.length === 0) return preview;
    for (const stray of strays) await folder.remove(stray);
    reporter.progress(`Generating ${stale.length} files`);
    const workshop = new Workshop({ recipes, work, atHand, ffmpeg: () => ffmpeg.ensure(), signal, reporter });
    const { default: pLimit } = await import("p-limit");
    await pLimit(FILES_AT_ONCE).map(stale, async ({ file, recipe }) => {
      const bytes = await workshop.bytesOf(recipe);
      await folder.write(file, bytes);
      const record = { recipe: recipe.key, ...checksumsOf(bytes) };
      index.set(file, record);
      known.set(file, record);
    });
    await folder.write(INDEX_FILE, formatIndex(index, files));
    const manifest = manifestOf(output, catalogue, (file) => known.get(file));
    await folder.write(MANIFEST_FILE, textOf(manifest));
    return manifest;
  }

  return { changes, preview, apply: () => explainingFileErrors(output, apply) };
}

async function explainingFileErrors<T>(output: string, operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    if (!systemCode(error)?.startsWith("E")) throw error;
    throw new McptestError(
      "file",
      `The fixtures in ${output} cannot be read or written: ${messageOf(error)}`,
      "Check the folder's permissions and free space, or set `output` to another folder.",
      { cause: error },
    );
  }
}
