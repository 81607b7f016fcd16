import { join } from "node:path";
import { McptestError } from "./errors.js";
import { assertWritable, ignoreInGit } from "./files.js";
import { withLock } from "./lock.js";
import { Manifest } from "./manifest.js";
import type { Kind } from "./manifest-schema.js";
import { MarkedFolder } from "./mark.js";
import type { FixturePlan, Project } from "./project.js";
import { assertDate, firstMondayOfMonth, isThreeMonthsOld } from "./reference-date.js";
import type { Run } from "./run.js";

export interface SeedOptions {
  /** By default the config's, else the manifest's, else `base`. */
  readonly presets?: readonly string[];
  /** As YYYY-MM-DD. By default the config's, else the manifest's, else this month's first Monday. */
  readonly date?: string;
}

/** The output folder within one run. */
export class Fixtures {
  private generated?: Promise<Manifest>;
  /** Whether the manifest is a dry run's, for fixtures that do not exist yet. */
  isPreview = false;

  private constructor(
    private readonly project: Project,
    private readonly run: Run,
    private readonly folder: MarkedFolder,
    private readonly present: Manifest | undefined,
    private readonly wanted: { referenceDate: string; presets: readonly string[]; kinds?: readonly Kind[] },
  ) {}

  static async open(
    project: Project,
    run: Run,
    options: SeedOptions,
    kinds?: readonly Kind[],
  ): Promise<Fixtures> {
    const folder = new MarkedFolder(project.config.output, "output");
    const present = (await folder.readMark()) && (await Manifest.load(project.config.output));
    const now = new Date();
    const chosenDate = options.date ?? project.config.date;
    const referenceDate = chosenDate ?? present?.referenceDate ?? firstMondayOfMonth(now);
    assertDate(referenceDate);
    if (chosenDate === undefined && isThreeMonthsOld(referenceDate, now)) {
      run.reporter.warn(
        `The calendar lies around ${referenceDate}, which may be outside a client's search window. ` +
          `Move it with \`mcptest recreate --date ${firstMondayOfMonth(now)}\`.`,
      );
    }
    const presets = [...new Set(options.presets ?? project.config.presets ?? present?.presets ?? ["base"])];
    return new Fixtures(project, run, folder, present, { referenceDate, presets, kinds });
  }

  /** The manifest on disk, if it is whole for these kinds and of the wanted date and presets. */
  current(kinds: readonly Kind[]): Manifest | undefined {
    const { present, wanted } = this;
    const samePresets = present?.presets.toSorted().join() === wanted.presets.toSorted().join();
    return samePresets && present.referenceDate === wanted.referenceDate && present.covers(kinds)
      ? present
      : undefined;
  }

  /** Throws what `generate` would, before anything is written. */
  async check(): Promise<void> {
    await this.folder.refuseIfForeign("output");
    if ((await this.plan()).changes.length > 0) await assertWritable(this.folder.path);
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

  missing(): McptestError {
    const { referenceDate, presets } = this.wanted;
    return new McptestError(
      "fixtures",
      `${this.folder.path} has no whole manifest for ${presets.join(", ")} around ${referenceDate}.`,
      `Run \`mcptest generate --date ${referenceDate} --preset ${presets.join()}\`.`,
    );
  }

  private async build(): Promise<Manifest> {
    const plan = await this.plan();
    const manifest = await plan.apply();
    this.run.note("output", plan.changes);
    return manifest;
  }

  private plan(): Promise<FixturePlan> {
    return this.project.planFixtures({
      ...this.wanted,
      signal: this.run.signal,
      reporter: this.run.reporter,
    });
  }
}
