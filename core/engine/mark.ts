import { rm, rmdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { McptestError, unlessMissing } from "../support/errors.js";
import { GIT_IGNORE, isLeftover, makeFolder, stopIgnoringInGit, writeJson } from "../support/files.js";
import { entriesOf, removeTrees } from "../support/folder-tree.js";
import { parseObject } from "../support/json.js";
import { settling, type Change } from "./plan.js";
import type { Ownership } from "./provisioner.js";
import type { Task } from "../support/reporter.js";
import { readFile, readdir, stat } from "../support/quick-fs.js";

export const MARK_FILE = ".mcptest-mark";

interface Mark {
  readonly format: number;
  readonly purpose: string;
  readonly user?: string;
  /** Whether we made the folder itself, and so may remove it. */
  readonly created: boolean;
  readonly adopted?: boolean;
}

/** Whether a path below a folder is one that git, the Finder or mcptest leaves in folders of any kind. */
export function isHousekeeping(path: string): boolean {
  return (
    path === MARK_FILE || isLeftover(path) || /^\.(gitignore|gitkeep|keep|DS_Store)$/.test(basename(path))
  );
}

/** For an account that our state records, but whose target no longer says so. */
export function markIsGone(subject: string): McptestError {
  return new McptestError(
    "refused",
    `${subject} is gone, or no longer carries mcptest's mark.`,
    "Run `mcptest recreate`, which finds out whose it is now.",
  );
}

/** A folder that is ours only while it holds our mark, for this purpose and this user. */
export class MarkedFolder {
  constructor(
    readonly path: string,
    private readonly purpose: string,
    private readonly user?: string,
  ) {}

  async ownership(): Promise<Ownership> {
    const stats = await unlessMissing(stat(this.path));
    if (!stats) return "absent";
    if (!stats.isDirectory()) {
      throw new McptestError("refused", `${this.path} is a file, not a folder.`, "Choose another path.");
    }
    if (await this.readMark()) return "ours";
    const names = (await unlessMissing(readdir(this.path))) ?? [];
    if (names.every((name) => name === GIT_IGNORE || isLeftover(name))) return "absent";
    // Another run may have claimed the folder since the first look.
    return (await this.readMark()) ? "ours" : "foreign";
  }

  async readMark(): Promise<Mark | undefined> {
    const text = await unlessMissing(readFile(join(this.path, MARK_FILE), "utf8"));
    const mark = parseObject(text ?? "") as Mark | undefined;
    if (mark?.purpose !== this.purpose || mark.user !== this.user) return undefined;
    if (mark.format !== 1) {
      throw new McptestError(
        "file",
        `${this.path} has format ${mark.format}, which a newer mcptest wrote.`,
        "Update mcptest.",
      );
    }
    return mark;
  }

  /** The caller has made sure that the folder is free, or may be adopted. */
  async mark(mode?: number): Promise<void> {
    const ownership = await this.ownership();
    if (ownership === "ours") return;
    const created = !(await unlessMissing(stat(this.path)));
    await makeFolder(this.path, mode);
    const adopted = ownership === "foreign" || undefined;
    const mark: Mark = { format: 1, purpose: this.purpose, user: this.user, created, adopted };
    await writeJson(join(this.path, MARK_FILE), mark, { durable: true });
  }

  /** The mark goes last, so that a removal that was cut off can be finished. */
  async remove(task: Task): Promise<void> {
    const mark = await this.readMark();
    if (!mark) return;
    const emptying = await settling(this.path, async () => {
      const content = (await entriesOf(this.path)).filter(
        ({ path }) => path !== MARK_FILE && path !== GIT_IGNORE,
      );
      return {
        changes: content.map(({ path }): Change => ({ action: "delete", item: path })),
        apply: () => removeTrees(content, task, `${this.path}: removed files`),
      };
    });
    await emptying.apply();
    await (mark.created ? rm(join(this.path, GIT_IGNORE), { force: true }) : stopIgnoringInGit(this.path));
    await rm(join(this.path, MARK_FILE), { force: true });
    if (mark.created) await rmdir(this.path).catch(() => undefined);
  }

  /** Our state may be out of date, so each plan for the folder's content asks for the mark again. */
  async assertOurs(subject: string): Promise<void> {
    if (!(await this.readMark())) throw markIsGone(subject);
  }

  /** For folders that cannot be adopted. */
  async refuseIfForeign(setting: string): Promise<void> {
    if ((await this.ownership()) !== "foreign") return;
    throw new McptestError(
      "refused",
      `The ${this.purpose} folder ${this.path} holds files that mcptest did not write.`,
      `Set \`${setting}\` in mcptest.yaml to an empty or new folder.`,
    );
  }
}
