import { join } from "node:path";
import { choiceKey, choose, type LastChoice, type SeedOptions } from "./choice.js";
import { CustomStamp } from "./custom.js";
import { assertWritable, ignoreInGit } from "./files.js";
import { lastChoice, saveChoice } from "./last-choice.js";
import { withLock } from "./lock.js";
import { Manifest } from "./manifest.js";
import type { Kind } from "./manifest-schema.js";
import { MarkedFolder } from "./mark.js";
import { notePrivateFolderUsed, preparePrivateFolder } from "./private-fixtures.js";
import type { FixturePlan, Project } from "./project.js";
import type { Run } from "./run.js";

export const OUTPUT_LOCK = ".mcptest-lock";

/** The output folder within one run. */
export class Fixtures {
  private generated?: Promise<Manifest>;
  private checked?: FixturePlan;
  /** Whether the manifest is a dry run's, for fixtures that do not exist yet. */
  isPreview = false;

  private constructor(
    private readonly project: Project,
    private readonly run: Run,
    private readonly folder: MarkedFolder,
    /** The manifest on disk, if it is as chosen. */
    private readonly present: Manifest | undefined,
    private readonly last: LastChoice | undefined,
    private readonly wanted: LastChoice,
    private readonly stamp: CustomStamp,
    private readonly kinds: readonly Kind[] | undefined,
  ) {}

  static async open(
    project: Project,
    run: Run,
    options: SeedOptions,
    kinds?: readonly Kind[],
  ): Promise<Fixtures> {
    const { config } = project;
    const folder = new MarkedFolder(config.output, "output");
    const last = (await folder.readMark()) && (await lastChoice(config));
    const wanted = choose(options, config, last, run.reporter, kinds?.includes("event") ?? true);
    const stamp = await CustomStamp.take(config.fixtures, config.custom, wanted.referenceDate);
    const present = last && (await Manifest.load(config.fixtures));
    const fits = present && choiceKey(present.data) === choiceKey(wanted) && (await stamp.fits(present));
    return new Fixtures(project, run, folder, fits ? present : undefined, last, wanted, stamp, kinds);
  }

  /** Whether the large preset is being added to the last choice. */
  get turnsLarge(): boolean {
    return this.wanted.presets.includes("large") && this.last?.presets.includes("large") === false;
  }

  /** The manifest on disk if it is whole for these kinds and as chosen, without a look at the files. Else a new one. */
  async manifestFor(kinds: readonly Kind[]): Promise<Manifest> {
    const { present, last, wanted } = this;
    if (!present?.covers(kinds)) return this.generate();
    if (this.run.dryRun) return present;
    const { config } = this.project;
    if (config.fixtures !== config.output) await notePrivateFolderUsed(config);
    if (wanted.isDateKept !== last?.isDateKept || choiceKey(wanted) !== choiceKey(last))
      await saveChoice(config, wanted);
    return present;
  }

  /** Throws what `generate` would, before anything is written. */
  async check(): Promise<FixturePlan> {
    await this.folder.refuseIfForeign("output");
    this.checked = await this.plan();
    if (this.checked.changes.length > 0) await assertWritable(this.folder.path);
    return this.checked;
  }

  async claim(): Promise<void> {
    await this.folder.refuseIfForeign("output");
    if (this.run.dryRun) return;
    await this.folder.mark();
    await ignoreInGit(this.folder.path);
  }

  /**
   * Brings the folder up to date, once in a run.
   * @param toCompare Whether a dry run needs the checksums of fixtures that are yet to be made.
   */
  generate(toCompare = true): Promise<Manifest> {
    return (this.generated ??= (async () => {
      await this.claim();
      if (!this.run.dryRun)
        return withLock(join(this.folder.path, OUTPUT_LOCK), this.run, () => this.build());
      const plan = await this.plan();
      const { changes, preview } = toCompare ? await plan.rehearse() : plan;
      this.run.note("output", changes);
      this.isPreview = changes.length > 0;
      return preview;
    })());
  }

  private async build(): Promise<Manifest> {
    const { config } = this.project;
    if (config.fixtures !== config.output) await preparePrivateFolder(config);
    const plan = this.checked && !this.checked.isOutdated() ? this.checked : await this.plan();
    // A plan of the large preset holds hundreds of megabytes.
    this.checked = undefined;
    const manifest = await plan.apply();
    await this.stamp.save(manifest);
    await saveChoice(config, this.wanted);
    this.run.note("output", plan.changes);
    return manifest;
  }

  private plan(): Promise<FixturePlan> {
    return this.project.planFixtures({
      ...this.wanted,
      kinds: this.kinds,
      signal: this.run.signal,
      reporter: this.run.reporter,
    });
  }
}
