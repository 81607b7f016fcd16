import { setTimeout as sleep } from "node:timers/promises";
import { silentReporter } from "../../../core/support/reporter.js";
import type { Fault, LoggedRequest } from "../../../faults/fault.js";
import type { Trial } from "../../client/trial.js";
import type { ProxyControl } from "../../mapping/proxy.js";

const POLL_MS = 50;

export type Trouble = Omit<Fault, "backend" | "method" | "path">;

/** Where in a call a fault begins. Paths are of no use, since each write has another. */
export interface Aim {
  /** By default any. */
  readonly method?: string;
  /** How many such requests pass first. */
  readonly after?: number;
}

/** One service's requests from a moment on, and the faults for them. */
export class Watch {
  private constructor(
    private readonly trial: Trial,
    private readonly proxy: ProxyControl,
    private readonly service: string,
    private earlier = 0,
  ) {}

  static async begin(trial: Trial, service: string): Promise<Watch> {
    const { proxy } = trial.connector.setting;
    if (!proxy) throw new Error("The fault proxy is off.");
    const watch = new Watch(trial, proxy, service);
    watch.earlier = (await watch.requests()).length;
    return watch;
  }

  async add({ method, after = 0 }: Aim, trouble: Trouble): Promise<void> {
    // The oldest fault that matches applies, so one that does nothing lets the first requests pass.
    if (after > 0) await this.proxy.add({ backend: this.service, method, delay: 0, times: after });
    await this.proxy.add({ backend: this.service, method, ...trouble });
  }

  /** Those of every watch. */
  clearFaults(): Promise<void> {
    return this.proxy.clearFaults();
  }

  async requests(): Promise<LoggedRequest[]> {
    const log = await this.proxy.requests({ signal: this.trial.signal, reporter: silentReporter });
    return log.filter(({ backend }) => backend === this.service).slice(this.earlier);
  }

  async firstHit(): Promise<LoggedRequest | undefined> {
    return (await this.requests()).find(({ fault }) => fault !== null && fault !== "delay");
  }

  /** Undefined if the call ends with none. */
  async hitDuring(call: Promise<unknown>): Promise<LoggedRequest | undefined> {
    for (;;) {
      const [hasEnded, hit] = [await endsWithin(call, POLL_MS), await this.firstHit()];
      if (hit ?? hasEnded) return hit;
    }
  }
}

/** Whether it is fulfilled or rejected by then. */
export async function endsWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  const timer = new AbortController();
  try {
    const ended = Promise.allSettled([work]).then(() => true);
    return await Promise.race([ended, sleep(ms, false, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
