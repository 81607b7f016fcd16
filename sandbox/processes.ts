import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "../core/support/errors.js";
import type { LocalServer } from "../core/engine/target.js";
import { DetachedProcess } from "./detached-process.js";

type Stoppable = Pick<LocalServer, "pid" | "stop">;

/** Every process in the sandbox by the name of its folder, whether or not today's config still wants it. */
export async function processesIn(sandbox: string): Promise<Map<string, Stoppable>> {
  const entries = (await unlessMissing(readdir(sandbox, { withFileTypes: true }))) ?? [];
  return new Map(
    entries.filter((entry) => entry.isDirectory()).map(({ name }) => [name, processIn(join(sandbox, name))]),
  );
}

export function processIn(folder: string): Stoppable {
  const process = new DetachedProcess(folder);
  return { pid: async () => (await process.running())?.pid, stop: () => process.stop() };
}
