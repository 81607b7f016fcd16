import type { Stats } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { mapLimited } from "../../core/concurrency.js";
import { makeFolder, writeAtomically } from "../../core/files.js";
import { isClosedFolder, openFolder, removeTree, walk, type TreeEntry } from "../../core/folder-tree.js";
import { sha256 } from "../../core/hash.js";
import type { Manifest } from "../../core/manifest.js";
import { MARK_FILE } from "../../core/mark.js";
import { settling, type Change, type Plan } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import { seededMaildir, type MaildirFile } from "./seeded.js";

/** The stamp that each message had when its bytes were last found right. */
type Evidence = Record<string, string>;

const FILES_AT_ONCE = 16;

/** No program can set the ctime, so it shows an edit that keeps the size and the mtime. */
const stampOf = (stats: Stats, mail: MaildirFile): string => `${stats.ino} ${stats.ctimeMs} ${mail.sha256}`;

export function planData(root: string, context: Context, manifest: Manifest, deep: boolean): Promise<Plan> {
  const { folders, files: mails } = seededMaildir(manifest);
  const belongs = (path: string, stats: Stats): boolean =>
    stats.isDirectory() ? folders.has(path) : stats.isFile() && mails.has(path);

  return settling("The Maildir", async () => {
    const recorded = deep ? {} : ((context.memory.evidence ?? {}) as Evidence);
    const live = new Map<string, Stats>();
    const [extra, closed]: [TreeEntry[], TreeEntry[]] = [[], []];
    for await (const entry of walk(root, (path, stats) => belongs(path, stats) && !isClosedFolder(stats))) {
      const { path, stats } = entry;
      if (belongs(path, stats)) live.set(path, stats);
      else if (path !== MARK_FILE && path !== ".gitignore") extra.push(entry);
      if (folders.has(path) && isClosedFolder(stats)) closed.push(entry);
    }
    // What a closed folder holds is compared in the next look, once it is open.
    const isVisible = (path: string): boolean => !closed.some((folder) => path.startsWith(`${folder.path}/`));

    const stamps = await mapLimited([...mails.values()], FILES_AT_ONCE, async (mail) => {
      const stats = live.get(mail.path);
      if (!stats || Math.round(stats.mtimeMs) !== Date.parse(mail.modified)) return [];
      const stamp = stampOf(stats, mail);
      const right = recorded[mail.path] === stamp || (await holds(join(root, mail.path), stats, mail));
      return right ? [[mail.path, stamp] as const] : [];
    });
    const evidence: Evidence = Object.fromEntries(stamps.flat());
    const missing = [...folders].filter((path) => !live.has(path) && isVisible(path));
    const stale = [...mails.values()].filter(({ path }) => !(path in evidence) && isVisible(path));

    const changes: Change[] = [
      ...extra.map(
        ({ path, stats }) => ({ action: "delete", item: stats.isDirectory() ? `${path}/` : path }) as const,
      ),
      ...closed.map(({ path }) => ({ action: "update", item: `${path}/` }) as const),
      ...missing.map((path) => ({ action: "create", item: `${path}/` }) as const),
      ...stale.map(({ path }) => ({ action: live.has(path) ? "update" : "create", item: path }) as const),
    ];
    const apply = async (): Promise<void> => {
      // A symlink counts as extra and goes first, so no write below follows one.
      for (const entry of extra) await removeTree(entry);
      for (const entry of closed) await openFolder(entry);
      for (const path of missing) await makeFolder(join(root, path));
      await mapLimited(stale, FILES_AT_ONCE, async (mail) => {
        context.signal.throwIfAborted();
        await writeAtomically(join(root, mail.path), "text" in mail ? mail.text : await manifest.read(mail), {
          modified: new Date(mail.modified),
        });
      });
      if (changes.length === 0) await context.memory.record(evidence);
    };
    return { changes, apply };
  });
}

async function holds(path: string, stats: Stats, mail: MaildirFile): Promise<boolean> {
  const usable = (stats.mode & 0o600) === 0o600;
  return usable && stats.size === mail.size && sha256(await readFile(path)) === mail.sha256;
}
