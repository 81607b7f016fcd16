import { McptestError, messageOf, systemCode } from "../core/errors.js";
import type { Kind } from "../core/manifest-schema.js";
import { Manifest, MANIFEST_FILE } from "../core/manifest.js";
import type { Change } from "../core/plan.js";
import type { Task } from "../core/reporter.js";
import type { Catalogue } from "../seeds/index.js";
import { assess, buildOf } from "./assessment.js";
import { formatIndex, INDEX_FILE, parseIndex, type BuildRecord, type Checksums } from "./build-index.js";
import { manifestOf, outputsOf } from "./layout.js";
import { OutputFolder } from "./output-folder.js";
import { Recipes } from "./recipes.js";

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
  const index = parseIndex(read(INDEX_FILE));
  const assessment = assess(outputs, { folder, present, index, kinds }, await buildOf(await ffmpeg.find()));

  const listed = new Map([...assessment.listed].map(([file, record]) => [file, record ?? UNKNOWN]));
  const preview = manifestOf(output, catalogue, listed);
  const oldText = read(MANIFEST_FILE);
  const toWrite = assessment.stale.map(({ file }) => file);
  if (oldText !== textOf(preview)) {
    // Throws rather than let us overwrite what a newer mcptest wrote.
    if (oldText !== undefined) await Manifest.load(output);
    toWrite.push(MANIFEST_FILE);
  }
  const changes: Change[] = [
    ...strays.map((item): Change => ({ action: "delete", item })),
    ...toWrite.map((item): Change => ({ action: present.has(item) ? "update" : "create", item })),
  ];

  async function buildStale(): Promise<void> {
    const { build } = await import("./build.js");
    const onBuilt = (file: string, record: BuildRecord): void => {
      index.set(file, record);
      listed.set(file, record);
    };
    try {
      await build(assessment, {
        folder,
        recipes,
        ensureFfmpeg: () => ffmpeg.ensure(),
        onBuilt,
        signal,
        reporter,
      });
    } finally {
      // After a failure too, so that the next run starts where this one ended.
      await folder.write(INDEX_FILE, formatIndex(index, files));
    }
  }

  // The manifest comes last. Whenever a kill strikes, the next plan sees from the checksums what is left to do.
  async function apply(): Promise<Manifest> {
    signal.throwIfAborted();
    for (const stray of strays) await folder.remove(stray);
    if (assessment.stale.length > 0) await buildStale();
    const manifest = manifestOf(output, catalogue, listed);
    if (oldText !== textOf(manifest)) await folder.write(MANIFEST_FILE, textOf(manifest));
    return manifest;
  }

  return { changes, preview, apply: () => explainingFileErrors(output, apply) };
}

function textOf(manifest: Manifest): string {
  return `${JSON.stringify(manifest.data, null, 2)}\n`;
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
