import { setImmediate } from "node:timers/promises";
import { Progress } from "../core/support/progress.js";
import type { Task } from "../core/support/reporter.js";

const LONGEST_STRETCH_MS = 50;

/** For long synchronous work: tells its progress, and pauses now and then to let Ctrl-C and other work in. */
export class Pace {
  readonly #progress: Progress;
  #lastPause = performance.now();
  #pause?: Promise<void>;

  constructor(
    private readonly task: Task,
    what: string,
    total: number,
  ) {
    this.#progress = new Progress(task.reporter, what, total);
  }

  /** All who work side by side get the same pause, or one of them would run on through it. */
  advance(): Promise<void> | undefined {
    this.#progress.advance();
    if (performance.now() - this.#lastPause < LONGEST_STRETCH_MS) return undefined;
    return (this.#pause ??= setImmediate().then(() => {
      this.#lastPause = performance.now();
      this.#pause = undefined;
      this.task.signal.throwIfAborted();
    }));
  }
}
