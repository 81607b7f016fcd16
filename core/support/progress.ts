import type { Reporter } from "./reporter.js";

const EVERY_MS = 3000;
/** The first steps pay for loading and starting, and would give a wild estimate. */
const FEWEST_SAMPLES = 20;

/** Tells how far long work has come and how long the rest will take. Short work stays silent. */
export class Progress {
  private readonly started = performance.now();
  private lastTold = this.started;
  private done = 0;

  /** @param what As in "Joplin: notes". */
  constructor(
    private readonly reporter: Reporter,
    private readonly what: string,
    private total: number,
  ) {}

  /** For work that turns up on the way. */
  extend(steps: number): void {
    this.total += steps;
  }

  /** Also speaks while no step of `work` ends, as during one long request. */
  async during<T>(work: Promise<T>): Promise<T> {
    const timer = setInterval(() => {
      if (performance.now() - this.lastTold >= EVERY_MS)
        this.reporter.progress(`${this.what} ${this.done} of ${this.total}`);
    }, 1.5 * EVERY_MS);
    return work.finally(() => clearInterval(timer));
  }

  advance(steps = 1): void {
    this.done += steps;
    const now = performance.now();
    if (now - this.lastTold < EVERY_MS || this.done >= this.total) return;
    if (this.done < Math.min(FEWEST_SAMPLES, this.total / 4)) return;
    this.lastTold = now;
    const left = ((now - this.started) / this.done) * (this.total - this.done);
    this.reporter.progress(`${this.what} ${this.done} of ${this.total}, about ${roughly(left)} left`);
  }
}

export function roughly(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  return seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
