// The user's changes to the catalogue, and how a reset tells that they are the same without reading them.
import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, unlessMissing } from "./errors.js";
import { writeJson } from "./files.js";
import { digestOf } from "./hash.js";
import { entriesOf } from "./include-folder.js";
import { parseObject } from "./json.js";
import type { Manifest } from "./manifest.js";
import { liesInPrivate } from "./privacy.js";
import { evaluateSeeds, seedsAt } from "./seeds-module.js";
import { wildcard } from "./wildcard.js";

export interface Custom {
  /** A folder of files, mails, calendars, contacts and notes. */
  readonly include?: string;
  /** Typed seeds, a function from the reference date to them, or the path of a module that exports either. */
  readonly seeds?: string | object;
  /** Ids to switch off, where * is any text. */
  readonly exclude?: readonly string[];
}

/** Both apply. `api` is what a program gave to `openAccount`. */
export interface Customs {
  readonly config: Custom;
  readonly api: Custom;
}

export const STAMP_FILE = ".custom-stamp.json";

/** The output folders whose fixtures this process has held against what the seeds module gives. */
const evaluated = new Set<string>();

/** The user's data as it is now. Take it before that data is read, so that an edit in between shows the next time. */
export class CustomStamp {
  private constructor(
    private readonly folder: string,
    private readonly sources: string | undefined,
    /** What the seeds module gives. Undefined where there is none, or where this process has run it before. */
    private readonly values: string | undefined,
  ) {}

  static async take(folder: string, { config, api }: Customs, referenceDate: string): Promise<CustomStamp> {
    const sources = await Promise.all(
      [config, api].filter(isCustom).map((one) => factsOf(one, referenceDate)),
    );
    // Only running the module shows a change in what it imports, or in the clock that it reads.
    const values =
      config.seeds === undefined || evaluated.has(folder)
        ? undefined
        : await evaluateSeeds(config.seeds, referenceDate).then(digestOf).catch(messageOf);
    return new CustomStamp(folder, sources.length > 0 ? digestOf(sources) : undefined, values);
  }

  async fits({ data }: Manifest): Promise<boolean> {
    if (!data.custom) return this.sources === undefined;
    const saved = await this.saved();
    const fits =
      saved?.manifest === data.checksum &&
      saved.sources === this.sources &&
      (this.values === undefined || saved.values === this.values);
    if (fits) evaluated.add(this.folder);
    else evaluated.delete(this.folder);
    return fits;
  }

  async save({ data }: Manifest): Promise<void> {
    const path = join(this.folder, STAMP_FILE);
    if (!data.custom) return rm(path, { force: true });
    const saved = await this.saved();
    const values = this.values ?? (saved?.manifest === data.checksum ? saved.values : undefined);
    await writeJson(path, { manifest: data.checksum, sources: this.sources, values });
    evaluated.add(this.folder);
  }

  private async saved(): Promise<Record<string, unknown> | undefined> {
    return parseObject((await unlessMissing(readFile(join(this.folder, STAMP_FILE), "utf8"))) ?? "");
  }
}

export function isCustom({ include, seeds, exclude = [] }: Custom): boolean {
  return include !== undefined || seeds !== undefined || exclude.length > 0;
}

async function factsOf(custom: Custom, referenceDate: string): Promise<unknown[]> {
  const { include, seeds, exclude = [] } = custom;
  // No program can set the ctime, so it shows every edit.
  const facts: unknown[] = [
    exclude,
    typeof seeds === "string"
      ? [seeds, (await unlessMissing(stat(seeds)))?.ctimeMs]
      : seedsAt(seeds, referenceDate),
  ];
  const patterns = exclude.map(wildcard);
  const entries =
    include === undefined ? [] : await entriesOf(include, (name) => patterns.some((one) => one.test(name)));
  for (const { path, stats } of entries)
    facts.push([path, stats.size, stats.ino, stats.mode, stats.isFile() && stats.ctimeMs]);
  if (include !== undefined) facts.push(await liesInPrivate(include));
  return facts;
}
