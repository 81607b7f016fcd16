import { join } from "node:path";
import { McptestError, unlessMissing } from "../core/support/errors.js";
import { makeFolder, otherOwner, writeAtomically } from "../core/support/files.js";
import { withLock } from "../core/support/lock.js";
import { isListening } from "../core/support/port.js";
import type { Task } from "../core/support/reporter.js";
import type { LocalServer } from "../core/engine/target.js";
import { partFromCopies } from "./copied-files.js";
import { DetachedProcess, type Launch } from "./detached-process.js";
import { poll } from "../core/support/poll.js";
import { readFile, stat } from "../core/support/quick-fs.js";

export interface ServerSpec {
  readonly label: string;
  readonly folder: string;
  readonly port: number;
  /** For a server that several accounts share, and so may start at once. */
  readonly lock?: string;
  /** The program and its first arguments. */
  install(task: Task): Promise<readonly string[]>;
  /** Writes what the server needs in order to start. */
  prepare(program: readonly string[], task: Task): Promise<Launch> | Launch;
  /** For a server that listens before it works. */
  isReady?(task: Task): Promise<boolean>;
  /** Whether a listener that we did not start will do. Its provisioner then proves whose it is. */
  readonly mayRunAlready?: boolean;
}

const START_LIMIT_MS = 120_000;

export class SupervisedServer implements LocalServer {
  private readonly process: DetachedProcess;
  /** Names the process that has finished starting. A run that was killed may have left one that has not. */
  private readonly readyFile: string;

  constructor(private readonly spec: ServerSpec) {
    this.process = new DetachedProcess(spec.folder);
    this.readyFile = join(spec.folder, "mcptest-server.ready");
  }

  async pid(): Promise<number | undefined> {
    return (await this.process.running())?.pid;
  }

  async isUp(): Promise<boolean> {
    const { record, kinship } = (await this.process.find()) ?? {};
    if (!record || kinship !== "same")
      return (
        this.spec.mayRunAlready === true && record?.port !== this.spec.port && isListening(this.spec.port)
      );
    const ready = await unlessMissing(readFile(this.readyFile, "utf8"));
    return record.port === this.spec.port && ready === JSON.stringify(record);
  }

  async exists(): Promise<boolean> {
    return (await unlessMissing(stat(this.process.log))) !== undefined;
  }

  install(task: Task): Promise<unknown> {
    return this.spec.install(task);
  }

  async start(task: Task): Promise<void> {
    if (await this.isUp()) return;
    const { lock } = this.spec;
    const program = await this.spec.install(task);
    if (lock === undefined) return this.launch(program, task);
    await withLock(lock, task, async () => {
      if (!(await this.isUp())) await this.launch(program, task);
    });
  }

  stop(): Promise<boolean> {
    return this.process.stop();
  }

  private async launch(program: readonly string[], task: Task): Promise<void> {
    const { label, port, folder } = this.spec;
    await this.process.stop();
    await makeFolder(folder, 0o700);
    await partFromCopies(folder, this.process);
    const launch = await this.spec.prepare(program, task);
    task.reporter.progress(`Starting ${label} on port ${port}`);
    const record = await this.process.start(launch, port);
    await this.awaitReady(task);
    await writeAtomically(this.readyFile, JSON.stringify(record));
  }

  private async awaitReady(task: Task): Promise<void> {
    const { label, port, folder } = this.spec;
    const look = async (): Promise<"ready" | "ended" | undefined> => {
      const isReady = (await isListening(port)) && ((await this.spec.isReady?.(task)) ?? true);
      if (!(await this.process.running())) return "ended";
      return isReady ? "ready" : undefined;
    };
    const outcome = await poll(look, { everyMs: 20, forMs: START_LIMIT_MS, signal: task.signal });
    if (outcome === "ready") return;
    await this.process.stop();
    const lastLines = (await readFile(this.process.log, "utf8")).trim().split("\n").slice(-6).join("\n");
    const owner = await otherOwner(folder);
    throw new McptestError(
      "program",
      `${label} ${outcome === undefined ? `was not ready after ${START_LIMIT_MS / 1000} s` : "ended while it was starting"}.\n${lastLines}`.trim(),
      `See ${this.process.log}.` +
        (owner
          ? ` It runs as the folder's owner (uid ${owner.uid}), who must be able to read the program.`
          : ""),
    );
  }
}
