import { McptestError, messageOf, systemCode } from "../core/support/errors.js";
import type { Kind } from "../core/manifest/schema.js";
import { batched } from "../core/support/lines.js";
import { manifestLines, type Head } from "../core/manifest/file.js";
import { Manifest, MANIFEST_FILE } from "../core/manifest/manifest.js";
import type { Change } from "../core/engine/plan.js";
import type { FixturePlan } from "../core/engine/project.js";
import type { Task } from "../core/support/reporter.js";
import { assess, buildOf } from "./assessment.js";
import {
  INDEX_FILE,
  indexLine,
  indexLines,
  parseIndex,
  type BuildRecord,
  type Checksums,
} from "./build-index.js";
import { contentOf, outputsOf, type GuardedCatalogue } from "./layout.js";
import { OutputFolder } from "./output-folder.js";
import { PAGE_FILE } from "./page/assets.js";
import { PagePlan } from "./page/plan.js";
import { Recipes } from "./recipes.js";
import { workFor } from "./workshop.js";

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

const UNKNOWN: Checksums = { size: 0, sha256: "", sha1: "" };

export function planCatalogue(catalogue: GuardedCatalogue, options: BuildOptions): Promise<FixturePlan> {
  return explainingFileErrors(options.output, () => plan(catalogue, options));
}

async function plan(catalogue: GuardedCatalogue, options: BuildOptions): Promise<FixturePlan> {
  const { output, kinds, ffmpeg, signal, reporter } = options;
  signal.throwIfAborted();
  const folder = new OutputFolder(output, (catalogue.privateIds?.size ?? 0) > 0 || undefined);
  const stamp = folder.stampOf([MANIFEST_FILE, INDEX_FILE]);
  const recipes = new Recipes();
  const outputs = outputsOf(catalogue, recipes);
  const files = [...outputs.map(({ file }) => file), PAGE_FILE];
  const { present, strays } = folder.survey([...files, MANIFEST_FILE, INDEX_FILE]);
  // Throws rather than let us overwrite what a newer mcptest wrote.
  const onDisk = present.has(MANIFEST_FILE) ? (await Manifest.load(output))?.data.checksum : undefined;
  const index = parseIndex(present.has(INDEX_FILE) ? folder.lines(INDEX_FILE) : []);
  const isAsPrivate = index.get(PAGE_FILE)?.isPrivate === folder.isPrivate;
  const old = isAsPrivate ? onDisk : undefined;
  const evidence = { folder, present, index, kinds, signal, reporter };
  const encoder = await ffmpeg.find();
  const assessment = await assess(outputs, evidence, await buildOf(encoder));
  const { stale, leftOut, unknown } = assessment;
  const otherMode = new Set(
    unknown.filter(({ file, isPrivate }) => index.get(file)?.isPrivate !== isPrivate),
  );
  for (const { file } of unknown) index.delete(file);
  const page = new PagePlan(folder, index, present.has(PAGE_FILE) && isAsPrivate);

  const unlisted = new Set(leftOut.map(({ file }) => file));
  const { containers, items, ...choice } = contentOf(
    catalogue,
    (file) => (unlisted.has(file) ? undefined : (index.get(file) ?? UNKNOWN)),
    [...new Set(leftOut.flatMap(({ kind }) => kind ?? []))],
  );
  const seal = (): Manifest => Manifest.seal(output, { ...choice, containers, items });
  const headOf = ({ data }: Manifest): Head => ({ format: 1, ...choice, checksum: data.checksum });
  let preview: Manifest | undefined;
  // The schema is the one file that the manifest does not list.
  const foreseen = unknown.some(({ kind }) => kind) ? undefined : headOf((preview = seal()));
  const toWrite = stale.map(({ file }) => file);
  if (!foreseen || !page.shows(foreseen)) toWrite.push(PAGE_FILE);
  if (!foreseen || old !== foreseen.checksum) toWrite.push(MANIFEST_FILE);
  const changes: Change[] = [
    ...strays.map((item): Change => ({ action: "delete", item })),
    ...toWrite.map((item): Change => ({ action: present.has(item) ? "update" : "create", item })),
  ];
  const writeIndex = (): Promise<void> => folder.replace(INDEX_FILE, batched(indexLines(index, files)));
  const ensureFfmpeg = (): Promise<string> => ffmpeg.ensure();

  async function buildStale(): Promise<void> {
    const { build } = await import("./build.js");
    // Anew, since a kill may have left half a line at its end.
    await writeIndex();
    const onBuilt = (file: string, record: BuildRecord): void => {
      index.set(file, record);
      folder.append(INDEX_FILE, indexLine(file, record));
    };
    await build(assessment, { folder, recipes, ensureFfmpeg, onBuilt, signal, reporter });
  }

  async function rehearse(): ReturnType<FixturePlan["rehearse"]> {
    // A dry run installs nothing.
    const wanted = unknown.filter(({ recipe }) => encoder !== undefined || !recipe.usesFfmpeg);
    const work = workFor(
      wanted.map(({ recipe }) => recipe),
      assessment.stock,
    );
    const onBuilt = (file: string, record: BuildRecord): void => void index.set(file, record);
    const site = { folder, recipes, ensureFfmpeg, onBuilt, dryRun: true, signal, reporter };
    if (wanted.length > 0)
      await (await import("./build.js")).build({ ...assessment, stale: wanted, work }, site);
    const exact = seal();
    const same = new Set(old === exact.data.checksum ? [MANIFEST_FILE, PAGE_FILE] : []);
    for (const output of wanted) {
      const { file } = output;
      if (present.has(file) && !otherMode.has(output) && folder.holds(file, index.get(file) ?? UNKNOWN))
        same.add(file);
    }
    return {
      preview: exact,
      changes: changes.filter(({ action, item }) => action !== "update" || !same.has(item)),
    };
  }

  // The manifest comes last. Whenever a kill strikes, the next plan sees from the checksums what is left to do.
  async function apply(): Promise<Manifest> {
    signal.throwIfAborted();
    for (const stray of strays) await folder.remove(stray);
    if (folder.isPrivate)
      await folder.close([MANIFEST_FILE, PAGE_FILE, INDEX_FILE].filter((file) => present.has(file)));
    if (stale.length > 0) await buildStale();
    const manifest = (stale.length === 0 && preview) || seal();
    const head = headOf(manifest);
    if (!page.shows(head)) await page.write(head, items, signal);
    if (toWrite.length > 0) await writeIndex();
    if (old !== head.checksum)
      await folder.replace(MANIFEST_FILE, batched(manifestLines(head, { containers, items })));
    if (!isAsPrivate && !folder.isPrivate) await folder.reopen();
    return manifest;
  }

  return {
    changes,
    get preview() {
      return (preview ??= seal());
    },
    isOutdated: () => folder.stampOf([MANIFEST_FILE, INDEX_FILE]) !== stamp,
    rehearse: () => explainingFileErrors(output, rehearse),
    apply: () => explainingFileErrors(output, apply),
  };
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
