// The user's changes to the catalogue, and how a reset tells that they are the same without reading them.
import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "./errors.js";
import { writeAtomically } from "./files.js";
import { digestOf } from "./hash.js";
import { entriesOf } from "./include-folder.js";
import { parseObject } from "./json.js";
import type { Manifest } from "./manifest.js";
import type { Reporter } from "./reporter.js";
import { wildcard } from "./wildcard.js";

export interface Custom {
  /** A folder of files, mails, calendars, contacts and notes. */
  readonly include?: string;
  /** Typed seeds, a function from the reference date to them, or the path of a module that exports either. */
  readonly seeds?: string | object;
  /** Ids to switch off, where * is any text. */
  readonly exclude?: readonly string[];
}

/** Both apply. They are apart because a command knows only the config's. */
export interface Customs {
  readonly config: Custom;
  readonly api: Custom;
}

const STAMP_FILE = ".custom-stamp.json";

export class CustomStamp {
  private constructor(
    private readonly config: string | undefined,
    private readonly api: string | undefined,
  ) {}

  /** Take it before the data is read, so that an edit in between shows the next time. */
  static async take({ config, api }: Customs, referenceDate: string): Promise<CustomStamp> {
    return new CustomStamp(await stampOf(config, referenceDate), await stampOf(api, referenceDate));
  }

  /**
   * What a program gave to the API stays while nobody gives anything else, as the presets do. The manifest is
   * then "borrowed": it serves this run, which could not make it again.
   */
  async compare({ folder, data }: Manifest, reporter: Reporter): Promise<"same" | "other" | "borrowed"> {
    if (!data.custom) return this.config === undefined && this.api === undefined ? "same" : "other";
    const saved = parseObject((await unlessMissing(readFile(join(folder, STAMP_FILE), "utf8"))) ?? "");
    if (saved?.manifest !== data.checksum) return "other";
    if (saved.api === undefined || this.api !== undefined)
      return saved.config === this.config && saved.api === this.api ? "same" : "other";
    if (saved.config !== this.config)
      reporter.warn(
        "Your own data has changed, but the manifest also holds what a program gave to `openAccount`. " +
          "A reset keeps it as it is. Run that program to update it, or `mcptest recreate` to drop its part.",
      );
    return "borrowed";
  }

  async save({ folder, data }: Manifest): Promise<void> {
    const path = join(folder, STAMP_FILE);
    const stamp = { manifest: data.checksum, config: this.config, api: this.api };
    await (data.custom ? writeAtomically(path, `${JSON.stringify(stamp)}\n`) : rm(path, { force: true }));
  }
}

export function isCustom({ include, seeds, exclude = [] }: Custom): boolean {
  return include !== undefined || seeds !== undefined || exclude.length > 0;
}

/** The value of a function of the reference date, or the value itself. */
export function seedsAt(seeds: unknown, referenceDate: string): unknown {
  return typeof seeds === "function" ? (seeds as (day: string) => unknown)(referenceDate) : seeds;
}

async function stampOf(custom: Custom, referenceDate: string): Promise<string | undefined> {
  if (!isCustom(custom)) return undefined;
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
    facts.push([path, stats.size, stats.ino, stats.isFile() && stats.ctimeMs]);
  return digestOf(facts);
}
