import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  deserializeMessage,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { spawnGroup } from "../../core/support/process-group.js";

export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
}

/** What a server printed beside its messages, over all its restarts. */
export class ServerOutput {
  stderr = "";
  readonly stray: string[] = [];
}

const GRACE_MS = 500;
const KEPT_STDERR = 64 * 1024;
const KEPT_STRAY_LINES = 20;
const LONGEST_MESSAGE_MIB = 256;

/** Unlike the SDK's own transport, it keeps stray output, takes large replies and ends the whole group. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, once it is. */
  ending?: string;
  private child?: ChildProcessWithoutNullStreams;
  private ended: Promise<unknown> = Promise.resolve();
  private pending: string[] = [];
  private pendingLength = 0;

  constructor(
    private readonly launch: Launch,
    private readonly output: ServerOutput,
  ) {}

  async start(): Promise<void> {
    const { command, env, cwd } = this.launch;
    const child = spawnGroup(command, { cwd, env });
    await once(child, "spawn");
    this.child = child;
    child.stdin.on("error", () => undefined);
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.receive(chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.output.stderr = (this.output.stderr + chunk).slice(-KEPT_STDERR);
    });
    const drained = once(child, "close");
    this.ended = once(child, "exit").then(async () => {
      this.ending ??= child.signalCode ? `was ended by ${child.signalCode}` : `exited with ${child.exitCode}`;
      this.signalGroup("SIGKILL");
      // A process that has left the group could hold the pipes open for ever.
      await Promise.race([drained, pause()]);
      for (const stream of child.stdio) stream?.destroy();
      this.onclose?.();
    });
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
    return Promise.resolve();
  }

  /** Some servers do not exit when stdin closes, and some not on SIGTERM. */
  async close(): Promise<void> {
    this.child?.stdin.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      await Promise.race([this.ended, pause()]);
      // Once the group is gone, its id may be another's.
      if (this.child?.exitCode === null && this.child.signalCode === null) this.signalGroup(signal);
    }
    await this.ended;
  }

  /** Text with no line end yet, such as a prompt that waits for input. */
  get unfinishedLine(): string {
    return this.pending.join("");
  }

  private signalGroup(signal: NodeJS.Signals): void {
    try {
      if (this.child?.pid) process.kill(-this.child.pid, signal);
    } catch {
      // The server has ended its group itself.
    }
  }

  private receive(chunk: string): void {
    const parts = chunk.split("\n");
    const rest = parts.pop() ?? "";
    for (const part of parts) {
      this.deliver(this.unfinishedLine + part);
      [this.pending, this.pendingLength] = [[], 0];
    }
    this.pending.push(rest);
    this.pendingLength += rest.length;
    if (this.pendingLength <= LONGEST_MESSAGE_MIB * 2 ** 20) return;
    this.ending = `was stopped for a line of more than ${LONGEST_MESSAGE_MIB} MiB`;
    this.pending = [];
    this.child?.stdout.destroy();
    void this.close();
  }

  private deliver(line: string): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch {
      if (this.output.stray.length < KEPT_STRAY_LINES) this.output.stray.push(line);
      return;
    }
    this.onmessage?.(message);
  }
}

function pause(): Promise<void> {
  return sleep(GRACE_MS, undefined, { ref: false });
}
