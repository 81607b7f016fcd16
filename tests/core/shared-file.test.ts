import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import * as fs from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SharedFile } from "../../core/support/shared-file.js";
import { failureOf, recordingTask, scratch } from "./support.js";

const append = (bytes: Buffer | undefined): Buffer => Buffer.from(`${bytes ?? ""}ours\n`);

async function shared() {
  const folder = await scratch({ users: "anna\n" });
  const path = join(folder, "users");
  return {
    folder,
    path,
    file: new SharedFile(path),
    task: recordingTask(),
    text: () => fs.readFile(path, "utf8"),
  };
}

async function otherRun(...args: string[]) {
  const script = fileURLToPath(new URL("editor-process.ts", import.meta.url));
  const child = spawn(process.execPath, ["--import", "tsx", script, ...args], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exit = once(child, "exit");
  await once(child.stdout, "data");
  return { child, exit };
}

describe("an edit", () => {
  it("never writes into the file that a reader has open", async () => {
    const { folder, path, file, task, text } = await shared();
    const reader = await fs.open(path);
    onTestFinished(() => reader.close());
    await file.edit(task, append);
    expect([await reader.readFile("utf8"), await text()]).toEqual(["anna\n", "anna\nours\n"]);
    expect(await fs.readdir(folder)).toEqual(["users"]);
  });

  it.each([0o600, 0o640, 0o666])("keeps the owner, the group and the mode %d", async (mode) => {
    const { path, file, task } = await shared();
    // An ordinary user can give a file only to another of their own groups.
    const own = await fs.stat(path);
    const [uid, gid] =
      own.uid === 0
        ? [4321, 8765]
        : [own.uid, process.getgroups!().find((one) => one !== own.gid) ?? own.gid];
    await fs.chown(path, uid, gid);
    await fs.chmod(path, mode);
    await file.edit(task, append);
    expect(await fs.stat(path)).toMatchObject({ uid, gid, mode: 0o100000 | mode, size: 10 });
  });

  it("goes through symlinks and keeps them", async () => {
    const { path, task, text } = await shared();
    const link = join(await scratch(), "link");
    await fs.symlink(path, link);
    await new SharedFile(link).edit(task, append);
    expect([await fs.readlink(link), await text()]).toEqual([path, "anna\nours\n"]);
  });

  it("does not touch the file when nothing changes, or when the change fails", async () => {
    const { folder, path, file, task } = await shared();
    const { ino, mtimeMs } = await fs.stat(path);
    await file.edit(task, (bytes) => Buffer.from(bytes!));
    await expect(file.edit(task, () => expect.unreachable("no way"))).rejects.toThrow("no way");
    expect(await fs.stat(path)).toMatchObject({ ino, mtimeMs });
    expect(await fs.readdir(folder)).toEqual(["users"]);
  });

  it("starts again when a program that knows no lock writes meanwhile", async () => {
    const { path, file, task, text } = await shared();
    const change = vi.fn(append).mockImplementationOnce((bytes) => {
      appendFileSync(path, "ben\n");
      return append(bytes);
    });
    await file.edit(task, change);
    expect(await text()).toBe("anna\nben\nours\n");
  });

  it("does not follow a draft that was left as a symlink", async () => {
    const { folder, file, task } = await shared();
    await fs.writeFile(join(folder, "real"), "real");
    await fs.symlink("real", join(folder, ".users.mcptest-draft"));
    await file.edit(task, append);
    expect(await fs.readFile(join(folder, "real"), "utf8")).toBe("real");
    expect((await fs.readdir(folder)).sort()).toEqual(["real", "users"]);
  });
});

describe("an edit is refused", () => {
  it("where it would cut a hard link", async () => {
    const { folder, path, file, task, text } = await shared();
    await fs.link(path, join(folder, "twin"));
    expect((await failureOf(file.edit(task, append))).message).toContain("hard links");
    expect(await text()).toBe("anna\n");
  });

  it("where it would replace a broken symlink", async () => {
    const link = join(await scratch(), "link");
    await fs.symlink("gone", link);
    expect((await failureOf(new SharedFile(link).edit(recordingTask(), append))).code).toBe("file");
    expect(await fs.readlink(link)).toBe("gone");
  });

  it("where it would give the file to this user", async () => {
    const { path, file, task, text } = await shared();
    const getuid = vi.spyOn(process, "getuid").mockReturnValue((await fs.stat(path)).uid + 1);
    onTestFinished(() => getuid.mockRestore());
    expect((await failureOf(file.edit(task, append))).message).toContain("another owner");
    expect(await text()).toBe("anna\n");
  });
});

describe("several runs", () => {
  it("lose none of each other's edits", async () => {
    const { folder, path, text } = await shared();
    const names = ["a", "b", "c"];
    const runs = await Promise.all(names.map((name) => otherRun("append", path, name, "15")));
    for (const { child } of runs) child.stdin.end();
    for (const { exit } of runs) expect(await exit).toEqual([0, null]);
    const expected = names.flatMap((name) => Array.from({ length: 15 }, (_, line) => `${name} ${line}`));
    expect((await text()).trimEnd().split("\n").sort()).toEqual(["anna", ...expected].sort());
    expect(await fs.readdir(folder)).toEqual(["users"]);
  });

  it("wait for a live run, and go on when it is killed", async () => {
    const { folder, path, file, task, text } = await shared();
    const { child } = await otherRun("hold", path);
    const edits = Promise.all([1, 2, 3].map(() => file.edit(task, append)));
    await expect.poll(() => task.said.progress, { timeout: 60_000 }).toHaveLength(3);
    expect(task.said.progress[0]).toContain(`Waiting for process ${child.pid}`);
    expect(await text()).toBe("anna\n");
    child.kill("SIGKILL");
    await edits;
    expect(await text()).toBe("anna\nours\nours\nours\n");
    expect(await fs.readdir(folder)).toEqual(["users"]);
  });
});
