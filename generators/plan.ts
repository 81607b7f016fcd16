import type { Change } from "../core/engine/plan.js";
import type { FixturePlan } from "../core/engine/project.js";
import { manifestLines, type Head } from "../core/manifest/file.js";
import { Manifest, MANIFEST_FILE } from "../core/manifest/manifest.js";
import type { Kind } from "../core/manifest/schema.js";
import { McptestError, messageOf, systemCode } from "../core/support/errors.js";
import { batched } from "../core/support/lines.js";
import type { Task } from "../core/support/reporter.js";
import { loadGenerators } from "./formats.js";
import {
  checksumsIn,
  checksumsOf,
  contentOf,
  outputsOf,
  PAGE_FILE,
  SCHEMA_FILE,
  type Checksums,
  type GuardedCatalogue,
  type Output,
} from "./layout.js";
import { OutputFolder } from "./output-folder.js";
import { Pace } from "./pace.js";
import { codeStamp, parseStamps, stampsOf, STAMPS_FILE, type Stamps } from "./stamps.js";

export interface Ffmpeg {
  /** The program's path, if there is one already. Installs nothing. */
  find(): Promise<string | undefined>;
  /** The program's path, after installing it if need be. */
  ensure(): Promise<string>;
}

export interface BuildOptions extends Task {
  readonly output: string;
  /** Builds only these, and any other kinds that the manifest has already. */
  readonly kinds?: readonly Kind[];
  readonly ffmpeg: Ffmpeg;
}

const UNKNOWN: Checksums = { size: 0, sha256: "", sha1: "" };
/** What released versions kept in place of the stamps. It names the user's files. */
const OLD_INDEX = ".build-index.jsonl";

export function planCatalogue(catalogue: GuardedCatalogue, options: BuildOptions): Promise<FixturePlan> {
  return explainingFileErrors(options.output, () => plan(catalogue, options));
}

async function plan(catalogue: GuardedCatalogue, options: BuildOptions): Promise<FixturePlan> {
  const { output, kinds, ffmpeg, signal, reporter } = options;
  signal.throwIfAborted();
  const isPrivate = (catalogue.privateIds?.size ?? 0) > 0 || undefined;
  const folder = new OutputFolder(output, isPrivate);
  const lastWrite = folder.lastWriteTo([MANIFEST_FILE, STAMPS_FILE]);
  const all = outputsOf(catalogue);
  const beside = [PAGE_FILE, MANIFEST_FILE, STAMPS_FILE];
  const { present, strays } = folder.survey([...all.map(({ file }) => file), ...beside]);
  // Throws rather than let us overwrite what a newer mcptest wrote.
  const old = present.has(MANIFEST_FILE) ? await Manifest.load(output) : undefined;
  const isWanted = ({ kind }: Output): boolean =>
    !kind || !kinds || kinds.includes(kind) || old?.covers([kind]) === true;
  const outputs = all.filter(isWanted);
  const missingKinds = [...new Set(all.flatMap((one) => (isWanted(one) ? [] : (one.kind ?? []))))];

  const [code, sources] = [codeStamp(), stampsOf(all)];
  const saved = parseStamps(present.has(STAMPS_FILE) ? (await folder.read(STAMPS_FILE)).toString() : "");
  const trusted = saved.code === code && saved.manifest === old?.data.checksum ? saved : {};
  const known = new Map([
    ...(old && trusted.code ? checksumsIn(old) : []),
    ...Object.entries(trusted.unlisted ?? {}),
  ]);
  const holds = (file: string, checksums = known.get(file)): boolean =>
    checksums !== undefined && present.has(file) && folder.holds(file, checksums);

  // One wrong file has its whole source built again, so a mail cannot differ from the file that it attaches.
  const staleSources = new Set(
    Object.keys(sources).filter((name) => trusted.sources?.[name] !== sources[name]),
  );
  const pace = new Pace(options, "Fixtures: checked", outputs.length);
  for (const { source, file } of outputs) {
    if (!staleSources.has(source) && !holds(file)) staleSources.add(source);
    await pace.advance();
  }
  const stale = outputs.filter(({ source }) => staleSources.has(source));
  for (const { file } of stale) known.delete(file);

  const content = contentOf(catalogue, (file) => known.get(file) ?? UNKNOWN, missingKinds);
  const { containers, items, ...choice } = content;
  let sealed: Manifest | undefined;
  const seal = (): Manifest => (sealed ??= Manifest.seal(output, content));
  const isAsPrivate = saved.isPrivate === isPrivate;
  const isSameManifest = (): boolean => isAsPrivate && seal().data.checksum === old?.data.checksum;
  const hasPage = holds(PAGE_FILE);

  // The manifest and the stamps come last. Whenever a kill strikes, the next plan sees what is left to do.
  async function build(dryRun: boolean): ReturnType<FixturePlan["build"]> {
    signal.throwIfAborted();
    const changes: Change[] = strays.map((item) => ({ action: "delete", item }));
    const written = new Set<string>();
    if (!dryRun) for (const stray of [...strays, OLD_INDEX]) await folder.remove(stray);
    if (!dryRun && isPrivate) await folder.close(beside.filter((file) => present.has(file)));

    const keep = async ({ file, kind, isPrivate }: Output, bytes: Buffer | undefined): Promise<void> => {
      const checksums = bytes && checksumsOf(bytes, kind);
      if (checksums) known.set(file, checksums);
      const mayDifferInMode = isPrivate ?? saved.isPrivate;
      if (holds(file) && !(mayDifferInMode && folder.isOpen(file) === Boolean(isPrivate))) return;
      written.add(file);
      if (dryRun || !bytes) return;
      await folder.writeFixture(file, bytes, isPrivate);
      reporter.detail(`Wrote ${file}`);
    };
    if (stale.length > 0) {
      if (!dryRun) reporter.progress(`Generating ${stale.length} ${stale.length === 1 ? "file" : "files"}`);
      const encoder = (): Promise<string | undefined> => (dryRun ? ffmpeg.find() : ffmpeg.ensure());
      await (await import("./workshop.js")).makeAll(stale, { encoder, keep, signal, reporter });
      sealed = undefined;
    }

    const manifest = seal();
    const head: Head = { format: 1, ...choice, checksum: manifest.data.checksum };
    if (!isSameManifest()) written.add(PAGE_FILE).add(MANIFEST_FILE);
    // A dry run does not draw the page, which new code may or may not change.
    if (!hasPage && (known.has(PAGE_FILE) || !present.has(PAGE_FILE))) written.add(PAGE_FILE);
    if (!dryRun && (!hasPage || written.has(PAGE_FILE))) {
      const previous = hasPage ? await folder.read(PAGE_FILE) : undefined;
      const page = await (
        await import("./page/index.js")
      ).renderPage({ head, items, folder, previous, signal });
      known.set(PAGE_FILE, checksumsOf(page));
      await folder.replace(PAGE_FILE, [page]);
    }
    if (!dryRun && written.has(MANIFEST_FILE))
      await folder.replace(MANIFEST_FILE, batched(manifestLines(head, { containers, items })));
    const unlisted = Object.fromEntries(
      [PAGE_FILE, SCHEMA_FILE].map((file) => [file, known.get(file) ?? UNKNOWN]),
    );
    const stamps = JSON.stringify({
      manifest: head.checksum,
      code,
      isPrivate,
      sources,
      unlisted,
    } satisfies Stamps);
    if (!dryRun && stamps !== JSON.stringify(saved)) await folder.replace(STAMPS_FILE, [stamps]);
    if (!dryRun && !isAsPrivate && !isPrivate) await folder.reopen();

    for (const item of [...stale.map(({ file }) => file), ...beside])
      if (written.has(item)) changes.push({ action: present.has(item) ? "update" : "create", item });
    return { manifest, changes };
  }

  return {
    isCurrent: strays.length === 0 && stale.length === 0 && hasPage && isSameManifest(),
    get preview() {
      return seal();
    },
    isOutdated: () => folder.lastWriteTo([MANIFEST_FILE, STAMPS_FILE]) !== lastWrite,
    warmUp: () => loadGenerators(stale.map(({ content }) => content.format)),
    build: (dryRun = false) => explainingFileErrors(output, () => build(dryRun)),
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
