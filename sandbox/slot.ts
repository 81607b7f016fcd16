import { randomInt } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { unlessMissing } from "../core/errors.js";
import { makeFolder, writeJson } from "../core/files.js";
import { parseObject } from "../core/json.js";
import { DetachedProcess } from "./detached-process.js";

/** Below the range from which systems take ports for outgoing connections, so a remembered one stays free. */
const PORTS = [20_000, 32_000] as const;

/** One server's place in the sandbox: a folder, and a port that it keeps for as long as it can. */
export interface Slot {
  readonly name: string;
  readonly folder: string;
  readonly port: number;
  /** Makes the folder and remembers the port. */
  occupy(): Promise<void>;
}

/** @param mayMove Whether to pick a new port where the server is down and its own is taken. */
export async function slotIn(sandbox: string, name: string, mayMove: boolean): Promise<Slot> {
  const folder = join(sandbox, name);
  const memo = join(sandbox, `${name}.json`);
  const running = await new DetachedProcess(folder).running();
  let port =
    running?.port ?? Number(parseObject((await unlessMissing(readFile(memo, "utf8"))) ?? "")?.port ?? 0);
  while (!running && mayMove && (port === 0 || !(await isFree(port)))) port = randomInt(...PORTS);
  const occupy = async (): Promise<void> => {
    await makeFolder(folder, 0o700);
    await writeJson(memo, { format: 1, port });
  };
  return { name, folder, port, occupy };
}

export function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}
