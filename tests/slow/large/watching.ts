import { spawn } from "node:child_process";
import { vi } from "vitest";
import type { Report, Reporter } from "../../../dist/index.js";
import { BIN, resultOf, type Project } from "../../support/project.js";

/** Runs an operation and gives its requests. Its clock races, so that all work is long enough to tell of. */
export async function watch(operation: (options: { reporter: Partial<Reporter> }) => Promise<Report>) {
  const [details, progress]: [string[], string[]] = [[], []];
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  const report = await operation({
    reporter: { detail: (line) => details.push(line), progress: (line) => progress.push(line) },
  }).finally(() => clock.mockRestore());
  return {
    report,
    progress,
    count: (pattern: RegExp) => details.filter((line) => pattern.test(line)).length,
  };
}

/** Kills a command once it has logged so many requests. It does so from inside, so that it gets no further. */
export async function killAfter(project: Project, command: string, pattern: RegExp, requests: number) {
  const hook = `
    const write = process.stderr.write.bind(process.stderr);
    let seen = 0;
    process.stderr.write = (text, ...rest) =>
      ${pattern}.test(text) && ++seen === ${requests} ? process.kill(process.pid, "SIGKILL") : write(text, ...rest);`;
  const args = ["--import", `data:text/javascript,${encodeURIComponent(hook)}`, BIN, command, "--verbose"];
  const { code, stderr } = await resultOf(spawn(process.execPath, args, { cwd: project.folder }));
  if (code !== null) throw new Error(`mcptest ${command} ended by itself:\n${stderr.slice(-2000)}`);
}

export const NO_COUNTS = { events: 0, calendars: 0, contacts: 0, folders: 0, mails: 0, notes: 0 };
