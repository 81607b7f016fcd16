import pLimit from "p-limit";
import { Piscina } from "piscina";
import { Refusal, messageOf } from "./refusal.js";
import { withinSeconds } from "./time-limit.js";

const THREADS = 2;
const HEAP_MB = 1024;
const IDLE_MS = 300_000;

type Jobs = Record<string, (input: never) => unknown>;

/** Runs a module's functions in threads. Each kind of work has its own pool, so OCR never delays a calendar. */
export class Pool<Module extends Jobs> {
  private readonly turn = pLimit(THREADS);
  private readonly threads: Piscina;

  constructor(module: URL) {
    this.threads = new Piscina({
      filename: module.href,
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
  }

  /** A job that outlasts `seconds`, not counting its wait for a thread, ends with its thread. */
  run<Name extends keyof Module & string>(
    name: Name,
    input: Parameters<Module[Name]>[0],
    { seconds, signal }: { seconds: number; signal: AbortSignal },
  ): Promise<Awaited<ReturnType<Module[Name]>>> {
    return this.turn(() =>
      withinSeconds(seconds, signal, (limit) =>
        this.threads.run(input, { name, signal: limit }).catch((error: unknown) => {
          signal.throwIfAborted();
          // Jobs get no secret, so the caller may see their errors.
          throw new Refusal(limit.aborted ? `Reading it took more than ${seconds} s.` : messageOf(error));
        }),
      ),
    );
  }
}
