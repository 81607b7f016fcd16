import { join } from "node:path";
import { choose, isSameChoice, type Choice, type SeedOptions } from "./choice.js";
import { CustomStamp } from "./custom.js";
import { McptestError } from "./errors.js";
import { assertWritable, ignoreInGit } from "./files.js";
import { withLock } from "./lock.js";
import { Manifest } from "./manifest.js";
import type { Kind } from "./manifest-schema.js";
import { MarkedFolder } from "./mark.js";
import { notePrivateFolderUsed, preparePrivateFolder } from "./private-fixtures.js";
import type { FixturePlan, Project } from "./project.js";
import type { Run } from "./run.js";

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
    private readonly present: Manifest | undefined,
    private readonly wanted: Choice,
    private readonly stamp: CustomStamp,
    private readonly kinds: readonly Kind[] | undefined,
    /** Whether the large preset is being added to the manifest on disk. */
    readonly turnsLarge: boolean,
  ) {}

  static async open(
    project: Project,
    run: Run,
    options: SeedOptions,
    kinds?: readonly Kind[],
  ): Promise<Fixtures> {
    const folder = new MarkedFolder(project.config.output, "output");
    const { output, fixtures, custom } = project.config;
    const isOurs = await folder.readMark();
    const present = isOurs && (await Manifest.load(fixtures));
    const wanted = choose(
      options,
      project.config,
      present ?? (isOurs && (await Manifest.load(output))),
      run.reporter,
    );
    const stamp = await CustomStamp.take(fixtures, custom, wanted.referenceDate);
    const fits = present && isSameChoice(present.data, wanted) && (await stamp.fits(present));
    if (fixtures !== output && !run.dryRun) await notePrivateFolderUsed(project.config);
    const turnsLarge = wanted.presets.includes("large") && present?.presets.includes("large") === false;
    return new Fixtures(project, run, folder, fits ? present : undefined, wanted, stamp, kinds, turnsLarge);
  }

  /** The manifest on disk, if it is whole for these kinds and as chosen. */
  current(kinds: readonly Kind[]): Manifest | undefined {
    return this.present?.covers(kinds) ? this.present : undefined;
  }

  /** Like `current`, but it looks closer where the user's files were only touched, and throws for none. */
  async require(kinds: readonly Kind[]): Promise<Manifest> {
    const current = this.current(kinds);
    if (current) return current;
    const plan = await this.plan();
    if (plan.changes.length === 0) return plan.preview;
    throw this.missing();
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

  /** Brings the folder up to date, once in a run. */
  generate(): Promise<Manifest> {
    return (this.generated ??= (async () => {
      await this.claim();
      if (!this.run.dryRun)
        return withLock(join(this.folder.path, ".mcptest-lock"), this.run, () => this.build());
      const { changes, preview } = await this.plan();
      this.run.note("output", changes);
      this.isPreview = changes.length > 0;
      return preview;
    })());
  }

  private missing(): McptestError {
    const { referenceDate, presets, scale = 1 } = this.wanted;
    return new McptestError(
      "fixtures",
      `${this.folder.path} has no whole, current manifest for ${presets.join(", ")} around ${referenceDate}.`,
      `Run \`mcptest generate --date ${referenceDate} --preset ${presets.join()}${scale === 1 ? "" : ` --scale ${scale}`}\`.`,
    );
  }

  private async build(): Promise<Manifest> {
    const { config } = this.project;
    if (config.fixtures !== config.output) await preparePrivateFolder(config);
    const plan = this.checked && !this.checked.isOutdated() ? this.checked : await this.plan();
    // A plan of the large preset holds hundreds of megabytes.
    this.checked = undefined;
    const manifest = await plan.apply();
    await this.stamp.save(manifest);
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
