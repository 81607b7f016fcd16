import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { parseObject } from "../../core/support/json.js";
import { MarkedFolder } from "../../core/engine/mark.js";
import { readTextFile } from "../../core/support/text-file.js";

export const SETTINGS_FILE = "settings.json";
const LIMIT_BYTES = 8 * 1024 * 1024;

/** A Joplin profile folder, read without Joplin. */
export class Profile extends MarkedFolder {
  /** Known after `refuseIfSynced` has read the database of a profile that we made. */
  hasDamagedDatabase = false;

  constructor(path: string, user: string) {
    super(path, "joplin", user);
  }

  get subject(): string {
    return `The Joplin profile ${this.path}`;
  }

  /** Empty where the file is missing or broken, as Joplin takes it too. */
  async settings(): Promise<Record<string, unknown>> {
    return (await this.readJson(SETTINGS_FILE)) ?? {};
  }

  async token(): Promise<string | undefined> {
    const token = (await this.settings())["api.token"];
    return typeof token === "string" && token !== "" ? token : undefined;
  }

  /** The process that last served this profile. The file outlives it, so the pid may be anybody's by now. */
  async lastServerPid(): Promise<number | undefined> {
    return Number(await unlessMissing(readFile(join(this.path, "clipper-pid.txt"), "utf8"))) || undefined;
  }

  /** What we delete in a profile that synchronises would be deleted on the user's other devices too. */
  async refuseIfSynced({ readDatabase }: { readDatabase: boolean }): Promise<void> {
    const sign =
      (await this.signOfSyncInFiles()) ?? (readDatabase ? await this.signOfSyncInDatabase() : undefined);
    if (sign === undefined) return;
    throw new McptestError(
      "refused",
      `${this.subject} may hold real notes: ${sign}.`,
      "A profile that has ever synchronised is never used, even with --adopt. Set `joplin.profile` to a new folder.",
    );
  }

  /** The copy would hold only the link, and Joplin would then delete what lies behind it. */
  async refuseLinkedData(): Promise<void> {
    for (const name of ["resources", "database.sqlite"]) {
      if (!(await unlessMissing(lstat(join(this.path, name))))?.isSymbolicLink()) continue;
      throw new McptestError(
        "refused",
        `${join(this.path, name)} is a symlink, so a copy of the profile would not hold its data.`,
        "Move the data into the profile first.",
      );
    }
  }

  private async signOfSyncInDatabase(): Promise<string | undefined> {
    const { signOfSyncInDatabase, UNREADABLE } = await import("./never-synced.js");
    const [sign, mark] = [await signOfSyncInDatabase(this.path), await this.readMark()];
    this.hasDamagedDatabase = sign === UNREADABLE && mark !== undefined && !mark.adopted;
    return this.hasDamagedDatabase ? undefined : sign;
  }

  private async signOfSyncInFiles(): Promise<string | undefined> {
    const target = (await this.settings())["sync.target"];
    if (Number(target ?? 0) !== 0) return `its sync.target is ${JSON.stringify(target)}`;
    const { currentProfileId = "default", profiles } = (await this.readJson("profiles.json")) ?? {};
    const hasOthers = currentProfileId !== "default" || (Array.isArray(profiles) && profiles.length > 1);
    return hasOthers ? "its profiles.json names further profiles" : undefined;
  }

  private async readJson(name: string): Promise<Record<string, unknown> | undefined> {
    return parseObject((await unlessMissing(readTextFile(join(this.path, name), LIMIT_BYTES)))?.text ?? "");
  }
}
