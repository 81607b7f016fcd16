import { execFileSync } from "node:child_process";
import { readFile, readdir, readlink, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { takeLease } from "../../core/support/lease.js";
import { withLock } from "../../core/support/lock.js";
import { identify } from "../../core/support/process-identity.js";
import { failureOf, recordingTask, scratch } from "./support.js";

const self = (await identify(process.pid))!;

async function lockHeldBy(holder: object) {
  const folder = await scratch();
  const path = join(folder, "lock");
  await symlink(JSON.stringify(holder), path);
  return { folder, path };
}

it.each([
  ["whose pid another process has now", { ...self, started: "earlier" }],
  ["from before a restart", { ...self, boot: "earlier" }],
])("the lock of a run %s goes to one waiter at a time", async (_, holder) => {
  const { folder, path } = await lockHeldBy(holder);
  await symlink(JSON.stringify(holder), `${path}.break`);
  const events: string[] = [];
  const work = async (): Promise<void> => {
    events.push("in");
    await sleep(10);
    events.push("out");
  };
  await Promise.all(Array.from({ length: 6 }, () => withLock(path, recordingTask(), work)));
  expect(events.join(" ")).toBe(Array(6).fill("in out").join(" "));
  expect(await readdir(folder)).toEqual([]);
});

it.each([
  ["a live run", self],
  ["another machine", { ...self, host: "elsewhere", boot: "other", started: "0" }],
  ["another container", { ...self, host: "box pid:[1]", started: "0" }],
])("the lock of %s is waited for until the run is interrupted", async (_, holder) => {
  const { path } = await lockHeldBy(holder);
  const [task, work] = [recordingTask(), vi.fn()];
  const reporter = { ...task.reporter, progress: task.abort };
  await expect(withLock(path, { ...task, reporter }, work)).rejects.toThrow("aborted");
  expect(work).not.toHaveBeenCalled();
  expect(JSON.parse(await readlink(path))).toEqual(holder);
});

it.each(["cp -a", "cp -al", "mv"])(
  "a held lock does not count in the folder that %s makes",
  async (command) => {
    const root = await scratch();
    const lease = await takeLease(join(root, "a/lock"), [], recordingTask());
    execFileSync("/bin/sh", ["-c", `${command} a b`], { cwd: root });
    const task = recordingTask();
    const impatient = { ...task, reporter: { ...task.reporter, progress: task.abort } };
    // The original's key must not let us in beside another run in the copy.
    const own = await takeLease(join(root, "b/lock"), lease.keys, impatient);
    expect(await readdir(join(root, "b"))).toEqual(["lock"]);
    await expect(withLock(join(root, "b/lock"), impatient, vi.fn())).rejects.toThrow("aborted");
    await Promise.all([own.release(), lease.release()]);
  },
);

it("a held lock counts by whatever path its folder is reached", async () => {
  const [root, task] = [await scratch(), recordingTask()];
  const impatient = { ...task, reporter: { ...task.reporter, progress: task.abort } };
  await symlink("a", join(root, "link"));
  await withLock(join(root, "a/lock"), task, () =>
    expect(withLock(join(root, "link/lock"), impatient, vi.fn())).rejects.toThrow("aborted"),
  );
});

it("what is not a lock is named and left alone", async () => {
  const { path } = await lockHeldBy({ pid: "none" });
  const attempt = () => failureOf(withLock(path, recordingTask(), vi.fn()));
  expect((await attempt()).message).toContain("not one that mcptest made");
  await rm(path);
  await writeFile(path, "theirs");
  expect((await attempt()).message).toContain("not one that mcptest made");
  expect(await readFile(path, "utf8")).toBe("theirs");
});
