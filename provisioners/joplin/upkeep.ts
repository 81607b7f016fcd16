import { chmod } from "node:fs/promises";
import { unlessMissing } from "../../core/support/errors.js";
import { ignoreInGit } from "../../core/support/files.js";
import { TreeEntry, entriesOf, removeTrees } from "../../core/support/folder-tree.js";
import type { Plan } from "../../core/engine/plan.js";
import { PRIVATE_FOLDER } from "../../core/support/privacy.js";
import type { Task } from "../../core/support/reporter.js";
import { UPLOADS_FOLDER } from "./settings.js";
import { stat } from "../../core/support/quick-fs.js";

/** The files at the top of a profile that hold notes or the token. */
const TELLING = /^(database\.sqlite|log.*\.txt$)/;

/** Keeps what the profile holds from git and from other users, and keeps no copy of an upload. */
export async function planUpkeep(profile: string, task: Task): Promise<Plan> {
  const folder = new TreeEntry("", profile, await stat(profile));
  const apply = async (): Promise<void> => {
    await ignoreInGit(profile);
    const top = await entriesOf(profile);
    const within = async (name: string): Promise<TreeEntry[]> => {
      const inner = top.find(({ path, stats }) => path === name && stats.isDirectory());
      return inner ? entriesOf(inner.location) : [];
    };
    await removeTrees(await within(UPLOADS_FOLDER), task, "Joplin: removed copies of uploads");
    // Behind the closed folder these are no difference. They are closed so that a copy of them is private too.
    const files = [...top.filter(({ path }) => TELLING.test(path)), ...(await within("resources"))];
    for (const { location, stats } of [folder, ...files].filter(needsClosing))
      await unlessMissing(chmod(location, stats.mode & PRIVATE_FOLDER));
  };
  return { changes: needsClosing(folder) ? [{ action: "update", item: "mode of profile" }] : [], apply };
}

function needsClosing({ stats }: TreeEntry): boolean {
  const mayChange = [0, stats.uid].includes(process.getuid?.() ?? 0) && !stats.isSymbolicLink();
  return mayChange && (stats.mode & 0o077) !== 0;
}
