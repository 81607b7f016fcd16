import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "../core/errors.js";
import { writeJson } from "../core/files.js";
import { parseObject } from "../core/json.js";
import { withLock } from "../core/lock.js";
import type { Task } from "../core/reporter.js";
import { DetachedProcess } from "./detached-process.js";
import { freePort, isFree } from "./free-port.js";

/** One server's place in the sandbox: a folder, and a port that it keeps for as long as it can. */
export interface Slot {
  readonly name: string;
  readonly folder: string;
  /** 0 for a server that has never had one. */
  readonly port: number;
  /** Held while the port is chosen or the server started, since parallel workers share both. */
  readonly lock: string;
}

export interface SlotOptions {
  /** By default one of that name in the sandbox. */
  readonly folder?: string;
  /** Set where the server is about to be started. It then gets a new port if its own is taken. */
  readonly start?: Task & { readonly dryRun: boolean };
}

export async function slotIn(
  sandbox: string,
  name: string,
  { folder = join(sandbox, name), start }: SlotOptions,
): Promise<Slot> {
  const [memo, lock] = [join(sandbox, `${name}.json`), join(sandbox, `${name}.lock`)];
  const runningPort = async (): Promise<number | undefined> =>
    (await new DetachedProcess(folder).running())?.port;
  const remembered = async (): Promise<number> =>
    Number(parseObject((await unlessMissing(readFile(memo, "utf8"))) ?? "")?.port ?? 0);

  const choose = async (): Promise<number> => {
    const port = await remembered();
    if (!start || (port !== 0 && (await isFree(port)))) return port;
    const moved = await freePort();
    if (!start.dryRun) await writeJson(memo, { format: 1, port: moved });
    return moved;
  };
  const chooseInTurn = (task: Task): Promise<number> =>
    withLock(lock, task, async () => (await runningPort()) ?? choose());
  const port = (await runningPort()) ?? (await (start && !start.dryRun ? chooseInTurn(start) : choose()));
  return { name, folder, port, lock };
}
