// How many requests to its backends each call of a connector takes.
import { silentReporter } from "../../core/support/reporter.js";
import type { Exchange, Trial } from "../client/trial.js";
import { backendBehind, type ProxyControl } from "../mapping/proxy.js";

export interface RequestCounts {
  readonly byCall: ReadonlyMap<Exchange, number>;
  /** Those of the costliest call, or those outside any call that was answered, if they are more. */
  readonly most: number;
}

export class RequestMeter {
  private open = 0;
  private clearing?: Promise<void>;

  /** @param ownsLog Whether the run has the account's lease. Without it, the log and the faults may be a test's. */
  constructor(
    private readonly proxy: ProxyControl,
    private readonly ownsLog: boolean,
  ) {}

  /** Runs one check. */
  async measure<T>(trial: Trial, work: () => Promise<T>): Promise<[T, RequestCounts]> {
    // The log is read whole after each check, so it is kept short.
    if (this.open++ === 0 && this.ownsLog) this.clearing = this.proxy.reset();
    try {
      await this.clearing;
      const since = Date.now();
      return [await work(), await this.count(trial, since)];
    } finally {
      this.open--;
    }
  }

  private async count({ connector, exchanges }: Trial, since: number): Promise<RequestCounts> {
    const { backends, reached, setting } = connector;
    const log = await this.proxy.requests({ signal: setting.signal, reporter: silentReporter });
    const shares = new Map(exchanges.map((exchange) => [exchange, 0]));
    let others = this.ownsLog ? log.omitted : 0;
    for (const { backend, startedAt } of log) {
      if (startedAt < since || (backends.length > 0 && !backends.includes(backendBehind(backend)))) continue;
      reached.add(backend);
      // Nothing tells whose a request is among calls that overlap, so they share it.
      const calls = exchanges.filter((one) => one.startedAt <= startedAt && startedAt <= one.endedAt);
      for (const call of calls) shares.set(call, (shares.get(call) ?? 0) + 1 / calls.length);
      if (calls.length === 0) others++;
    }
    const byCall = new Map([...shares].map(([call, share]) => [call, Math.round(share)]));
    return { byCall, most: Math.max(others, ...byCall.values()) };
  }
}
