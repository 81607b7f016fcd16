import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ensureCopy, findCopy, type Recipe } from "../../sandbox/programs/private-copy.js";
import { run } from "../../sandbox/programs/run.js";
import { eventually, expectToEnd, failureOf, fakeMachine, put } from "./fake-machine.js";

function recipe(script = "echo whole >tool; echo >python", inputs = 1) {
  const install = vi.fn<Recipe["install"]>((cwd, task) => run("/bin/sh", ["-c", script], task, { cwd }));
  return { title: "Tool 1.0", inputs, entry: "tool", install };
}

describe("a private copy", () => {
  it("is installed once when many ask at the same time", async () => {
    const { cache, task, progress } = await fakeMachine();
    const tool = recipe();
    const paths = await Promise.all([1, 2, 3, 4].map(() => ensureCopy(tool, cache, task)));
    expect(tool.install).toHaveBeenCalledOnce();
    expect(new Set(paths)).toEqual(new Set([findCopy(tool, cache)]));
    expect(progress).toContain(`Installing Tool 1.0 into ${cache}`);
  });

  it("leaves nothing behind when its install fails", async () => {
    const { cache, task } = await fakeMachine();
    await expect(ensureCopy(recipe("echo half >tool; exit 1"), cache, task)).rejects.toThrow("status 1");
    expect(await readdir(cache)).toEqual([]);
  });

  it("is not taken for complete after a kill, and the next run clears up", async () => {
    const { cache, task } = await fakeMachine();
    const script = fileURLToPath(new URL("stalled-install.ts", import.meta.url));
    const child = spawn(process.execPath, ["--import", "tsx", script, cache]);
    onTestFinished(() => void child.kill("SIGKILL"));
    const installer = Number(String(await once(child.stdout, "data")));
    child.kill("SIGKILL");
    await expectToEnd(installer);

    expect(findCopy(recipe(), cache)).toBeUndefined();
    expect(await readFile(await ensureCopy(recipe(), cache, task), "utf8")).toBe("whole\n");
    expect(await readdir(cache), "the link and the one folder behind it").toHaveLength(2);
  });

  it("stops waiting for another run when interrupted", async () => {
    const { cache, task, progress, interrupt } = await fakeMachine();
    const tool = recipe("exec /bin/sleep 300");
    const runs = [1, 2].map(() => failureOf(ensureCopy(tool, cache, task)));
    await eventually(() => progress.some((line) => line.startsWith("Waiting for")));
    interrupt();
    expect((await Promise.all(runs)).map(({ code }) => code)).toEqual(["interrupted", "interrupted"]);
    expect(await readdir(cache)).toEqual([]);
  });

  it("gets a neighbour when its inputs change, as another project may still use it", async () => {
    const { cache, task } = await fakeMachine();
    const old = await ensureCopy(recipe("echo old >tool", 1), cache, task);
    const current = await ensureCopy(recipe("echo new >tool", 2), cache, task);
    expect([await readFile(old, "utf8"), await readFile(current, "utf8")]).toEqual(["old\n", "new\n"]);
  });

  it("is installed again when its interpreter is gone", async () => {
    const { cache, task } = await fakeMachine();
    const tool = { ...recipe(), needs: ["python"] };
    const entry = await ensureCopy(tool, cache, task);
    await rm(join(dirname(entry), "python"));
    expect(findCopy(tool, cache)).toBeUndefined();
    await ensureCopy(tool, cache, task);
    expect(findCopy(tool, cache)).toBe(entry);
  });

  it("is open to other users under a strict umask", async () => {
    const { cache, task } = await fakeMachine();
    const umask = process.umask(0o077);
    onTestFinished(() => void process.umask(umask));
    const entry = await ensureCopy(recipe(), cache, task);
    const modes = [cache, dirname(entry), entry].map(async (path) => (await stat(path)).mode & 0o777);
    expect(await Promise.all(modes)).toEqual([0o755, 0o755, 0o644]);
  });

  it("names the variable to set when the cache cannot be used", async () => {
    const { cache, task } = await fakeMachine();
    await put(cache, "a file");
    const { message, hint } = await failureOf(ensureCopy(recipe(), cache, task));
    expect(message).toContain(cache);
    expect(hint).toContain("MCPTEST_CACHE");
  });
});
