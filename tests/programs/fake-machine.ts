import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { McptestError } from "../../core/support/errors.js";
import { identify } from "../../core/support/process-identity.js";
import { commandLine } from "../../core/support/shell.js";

const REAL_PATH = process.env.PATH ?? "";

export type FakeMachine = Awaited<ReturnType<typeof fakeMachine>>;

/** An empty cache and a PATH that holds only the fakes of this test, below a name that needs quoting. */
export async function fakeMachine() {
  const root = await realpath(await mkdtemp(join(tmpdir(), `mcptest it's "$odd" `)));
  const bin = join(root, "bin");
  const callLog = join(root, "calls");
  await mkdir(bin);
  vi.stubEnv("PATH", bin);
  const controller = new AbortController();
  onTestFinished(async () => {
    controller.abort();
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    await rm(root, { recursive: true, force: true });
  });
  const progress: string[] = [];
  const details: string[] = [];
  const reporter = {
    progress: (line: string) => void progress.push(line),
    detail: (line: string) => void details.push(line),
    warn: () => undefined,
  };
  return {
    root,
    bin,
    cache: join(root, "cache"),
    task: { signal: controller.signal, reporter },
    progress,
    details,
    interrupt: () => controller.abort(),

    /** Each call of a fake, as its name and arguments. */
    calls: () => (existsSync(callLog) ? readFileSync(callLog, "utf8").trim().split("\n") : []),

    /** Puts a shell script on PATH. It has the system's tools, and finds the other fakes in $BIN. */
    async fake(name: string, script = "", folder = bin) {
      const head = `BIN=${commandLine([bin])}\nPATH=${commandLine([REAL_PATH])}`;
      const record = `printf '%s\\n' "${name} $*" >>${commandLine([callLog])}`;
      await put(join(folder, name), `#!/bin/sh\n${head}\n${record}\n${script}\n`, 0o755);
      return join(folder, name);
    },
  };
}

export async function put(path: string, content: string, mode = 0o644): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { mode });
}

export function runAs(user: "root" | "a user"): void {
  vi.spyOn(process as { getuid(): number }, "getuid").mockReturnValue(user === "root" ? 0 : 1000);
}

export async function failureOf(operation: Promise<unknown>): Promise<McptestError> {
  const outcome = await operation.catch((error: unknown) => error);
  expect(outcome).toBeInstanceOf(McptestError);
  return outcome as McptestError;
}

/** Waits for a condition. The limit only catches a hang. */
export function eventually<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
}

export async function expectToEnd(pid: number): Promise<void> {
  expect(pid).toBeGreaterThan(1);
  await eventually(async () => (await identify(pid)) === undefined);
}
