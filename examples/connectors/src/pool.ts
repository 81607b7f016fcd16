import pLimit from "p-limit";
import { Tinypool } from "tinypool";
import { Refusal, messageOf } from "./refusal.js";
import { withinSeconds } from "./time-limit.js";
import type { Call } from "./tool.js";

const WORKERS = 2;
const HEAP_MB = 1024;
const IDLE_MS = 300_000;

type Jobs = Record<string, (input: never) => unknown>;

/** Runs a module's functions in workers. Each kind of work has its own pool, so OCR never delays a calendar. */
export class Pool<Module extends Jobs> {
  private readonly turn = pLimit(WORKERS);
  private readonly workers: Tinypool;

  /** @param runtime Native code needs a process: a crash in a thread, or just its end, takes the server along. */
  constructor(module: URL, runtime: "worker_threads" | "child_process" = "worker_threads") {
    this.workers = new Tinypool({
      filename: module.href,
      runtime,
      serialization: "advanced",
      env: process.env as Record<string, string>,
      minThreads: 0,
      maxThreads: WORKERS,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    // A worker that dies between jobs is replaced. With no listener, its error would end the server.
    this.workers.on("error", (error) => console.error(messageOf(error)));
  }

  /** A job that outlasts `seconds`, not counting its wait for a worker, ends with its worker. */
  run<Name extends keyof Module & string>(
    name: Name,
    input: Parameters<Module[Name]>[0],
    { limits, signal }: Call,
    seconds = limits.jobSeconds,
  ): Promise<Awaited<ReturnType<Module[Name]>>> {
    return this.turn(() =>
      withinSeconds(seconds, signal, (limit) =>
        this.workers.run(input, { name, signal: limit }).catch((error: unknown) => {
          signal.throwIfAborted();
          // Jobs get no secret, so the caller may see their errors.
          throw new Refusal(limit.aborted ? `Reading it took more than ${seconds} s.` : messageOf(error));
        }),
      ),
    );
  }
}
