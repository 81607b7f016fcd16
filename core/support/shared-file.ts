import { execFile } from "node:child_process";
import { lstat, open, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { McptestError, messageOf, systemCode, unlessMissing } from "./errors.js";
import { assertWritable, writeAtomically } from "./files.js";
import { withLock } from "./lock.js";
import { resolveLinks } from "./paths.js";
import type { Task } from "./reporter.js";
import { readLimited } from "./text-file.js";

export const LIMIT_BYTES = 8 * 1024 * 1024;

const beside = (path: string, ending: string): string =>
  join(dirname(path), `.${basename(path)}.mcptest-${ending}`);

export function withLockBeside<T>(path: string, task: Task, work: () => Promise<T>): Promise<T> {
  return withLock(beside(path, "lock"), task, work);
}

/** A file in which other people have lines too. Undefined stands for a file that does not exist. */
export class SharedFile {
  constructor(readonly path: string) {}

  read(): Promise<Buffer | undefined> {
    return unlessMissing(readLimited(this.path, LIMIT_BYTES));
  }

  /** Throws unless an edit could replace the file and keep all that it is apart from its content. */
  async assertEditable(): Promise<void> {
    const path = await resolveLinks(this.path);
    const stats = await unlessMissing(lstat(path));
    await assertWritable(path);
    await assertWritable(dirname(path));
    if (!stats) return;
    if (!stats.isFile()) this.fail("is not a plain file or a symlink to one", "Check the path.");
    if (stats.nlink > 1) this.fail("has hard links, which an atomic edit would cut", "Use symlinks instead.");
    const uid = process.getuid?.();
    if (uid !== 0 && (stats.uid !== uid || !process.getgroups?.().includes(stats.gid))) {
      this.fail("would get another owner or group if this user replaced it", "Run as its owner or as root.");
    }
  }

  /** Replaces the content in one step. `change` may be called again if somebody else writes meanwhile. */
  async edit(task: Task, change: (content: Buffer | undefined) => Buffer | undefined): Promise<void> {
    const path = await resolveLinks(this.path);
    await withLockBeside(path, task, async () => {
      for (;;) {
        const before = await this.read();
        const after = change(before);
        if (before && after ? before.equals(after) : before === after) return;
        if (!after) return rm(path);
        await this.assertEditable();
        if (!before) return writeAtomically(path, after, { mode: 0o600, durable: true });
        if (await this.replace(path, before, after)) return;
        task.signal.throwIfAborted();
      }
    });
  }

  private async replace(path: string, before: Buffer, after: Buffer): Promise<boolean> {
    const draft = beside(path, "draft");
    try {
      await rm(draft, { force: true });
      await this.copyWithAttributes(path, draft);
      const file = await open(draft, "w");
      try {
        await file.writeFile(after);
        await file.sync();
      } finally {
        await file.close();
      }
      // Editors and the htpasswd tool know nothing of our lock.
      if (!(await this.read())?.equals(before)) return false;
      await rename(draft, path);
      return true;
    } catch (error) {
      if (systemCode(error) === "EBUSY") {
        this.fail("is a mount point, which cannot be replaced atomically", "Mount its folder instead.");
      }
      throw systemCode(error) ? Object.assign(error as Error, { path: this.path }) : error;
    } finally {
      await rm(draft, { force: true });
    }
  }

  /** Node cannot copy an ACL or a security label, and a server that reads the file may depend on either. */
  private async copyWithAttributes(from: string, to: string): Promise<void> {
    try {
      await promisify(execFile)("cp", ["-a", from, to], {
        env: { PATH: `/bin:/usr/bin:${process.env.PATH ?? ""}` },
      });
    } catch (error) {
      const cause = messageOf(error).trim().split(": ").pop() ?? "";
      this.fail(
        `could not be copied for an edit (${cause})`,
        "Check the free space and the folder's rights.",
      );
    }
    const [original, copy] = await Promise.all([stat(from), stat(to)]);
    if (original.uid !== copy.uid || original.gid !== copy.gid || original.mode !== copy.mode) {
      this.fail("would lose its owner or mode in an edit", "Run as its owner or as root.");
    }
  }

  private fail(problem: string, hint: string): never {
    throw new McptestError("file", `${this.path} ${problem}.`, hint);
  }
}
