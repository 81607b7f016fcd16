import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { unlessMissing } from "../core/support/errors.js";
import { writeJson } from "../core/support/files.js";
import { parseObject } from "../core/support/json.js";
import { withLock } from "../core/support/lock.js";
import { resolveLinks } from "../core/support/paths.js";
import type { RecordedPath } from "../core/engine/relocation.js";
import type { Task } from "../core/support/reporter.js";
import { kinshipOf, whereaboutsOf, type Whereabouts } from "../core/support/whereabouts.js";
import { DetachedProcess, type Sighting } from "./detached-process.js";
import { freePort, holdsForEach, isFree, portFor } from "./free-port.js";
import { readFile } from "../core/support/quick-fs.js";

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
  /** The port that the config sets. Only a copy of the project gets another, as long as the original exists. */
  readonly configured?: number;
  /** For a server that also listens on the ports after its own: how many it has in all. */
  readonly ports?: number;
  /** Where the server's account was recorded. Asked only where the memo does not say whose the port is. */
  readonly recorded?: () => Promise<RecordedPath | undefined>;
  /** Set where the server is about to be started. It then gets a new port if its own is taken. */
  readonly start?: Task & { readonly dryRun: boolean };
}

/** The port that a server had last, for which state folder and which data. Version 0.1.0 noted only the port. */
interface Memo {
  readonly port: number;
  readonly owner?: Whereabouts;
  readonly folder?: string;
}

interface Choice {
  readonly port: number;
  /** Whether the config or a running server has decided the port. */
  readonly isFinal: boolean;
  /** Whether the memo needs no change. */
  readonly isNoted: boolean;
  /** The memo, where it came with a copy of the project. Its port is the original's, whether that runs or not. */
  readonly inherited?: Memo;
}

export async function slotIn(sandbox: string, name: string, options: SlotOptions): Promise<Slot> {
  const { folder = join(sandbox, name), start } = options;
  const lock = join(sandbox, `${name}.lock`);
  const ports = new PortKeeper(dirname(sandbox), join(sandbox, `${name}.json`), folder, options);
  const choice = await ports.choose();
  if (!start || (choice.isFinal && choice.isNoted)) return { name, folder, port: choice.port, lock };
  const port = await (start.dryRun
    ? ifStillFree(choice, options.ports)
    : withLock(lock, start, () => ports.take(start)));
  return { name, folder, port, lock };
}

class PortKeeper {
  private readonly process: DetachedProcess;

  constructor(
    private readonly state: string,
    private readonly memoFile: string,
    private readonly folder: string,
    private readonly options: SlotOptions,
  ) {
    this.process = new DetachedProcess(folder);
  }

  /** Writes nothing, so `env` and `status` name the port that a start will take. */
  async choose(): Promise<Choice> {
    const { configured } = this.options;
    const sighting = await this.process.find();
    const memo = await this.readMemo(sighting);
    const kinship = memo.owner && (await kinshipOf(this.state, memo.owner));
    const decided = configured ?? (sighting?.kinship === "same" ? sighting.record.port : undefined);
    const usual = decided ?? memo.port;
    const isFinal = decided !== undefined;

    // A profile outside the project was not copied with it, so both projects have it on one port.
    const isCopy = kinship === "copy" && memo.folder !== this.folder && existsSync(memo.owner?.path ?? "");
    if (isCopy && memo.port === usual && usual !== 0 && (configured !== undefined || !isFinal))
      return { port: await this.portBeside(usual), isFinal, isNoted: false, inherited: memo };

    // Where nothing shows that the port is ours, its listener may be a twin that takes our passwords.
    const isUnproven = !isFinal && kinship !== "same" && (!sighting || sighting.kinship === "copy");
    const port = isUnproven && usual !== 0 && !(await isFree(usual)) ? await this.portBeside(usual) : usual;
    return {
      port,
      isFinal,
      isNoted: kinship === "same" && memo.port === port && memo.folder === this.folder,
    };
  }

  /** For the holder of the slot's lock. */
  async take({ reporter }: Task): Promise<number> {
    // After a move, the process of the old path would hold the port and the files for a second longer.
    const kinship = (await this.process.find())?.kinship;
    if (kinship === "moved" || kinship === "replaced") await this.process.stop();
    const choice = await this.choose();
    const port = await ifStillFree(choice, this.options.ports);
    // A configured port stays noted as the original's, so that the copy gets it once the original is gone.
    const kept = choice.isFinal ? choice.inherited : undefined;
    if (kept?.owner && kinship !== "same")
      reporter.progress(`Port ${kept.port} stays with ${dirname(kept.owner.path)}, of which this is a copy`);
    const memo: Memo = kept ?? { port, owner: await whereaboutsOf(this.state), folder: this.folder };
    await writeJson(this.memoFile, { format: 1, ...memo });
    return port;
  }

  private async portBeside(taken: number): Promise<number> {
    return portFor(await resolveLinks(this.memoFile), taken);
  }

  /** A memo of version 0.1.0 is completed from what else came along with a copy. */
  private async readMemo(sighting: Sighting | undefined): Promise<Memo> {
    const stored = parseObject((await unlessMissing(readFile(this.memoFile, "utf8"))) ?? "");
    const memo: Memo = { ...stored, port: Number(stored?.port ?? 0) };
    if (memo.owner) return memo;
    if (sighting?.kinship === "copy") {
      const { record, origin } = sighting;
      const owner = await whereaboutsOf(resolve(origin.path, relative(this.folder, this.state)));
      return { port: record.port, owner, folder: origin.path };
    }
    const recorded = await this.options.recorded?.();
    if (!recorded || recorded.state === this.state) return memo;
    const port = this.options.configured ?? memo.port;
    return { port, owner: await whereaboutsOf(recorded.state), folder: recorded.location };
  }
}

async function ifStillFree({ port, isFinal }: Choice, count = 1): Promise<number> {
  return isFinal || (port !== 0 && (await holdsForEach(port, count, isFree)))
    ? port
    : freePort(undefined, count);
}
