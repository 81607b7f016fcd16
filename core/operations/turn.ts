import type { Report } from "../engine/report.js";

/** One test's hold on the account. No other test or run can use the account until it ends. */
export interface Turn extends AsyncDisposable {
  /** What the reset before the test did. */
  readonly report: Report;
  /** For child processes: the connection, and what lets their own mcptest calls act within this turn. */
  readonly variables: Readonly<Record<string, string>>;
  /** The account's passwords and tokens, for a runner to keep out of its reports. */
  readonly secrets: readonly string[];
  /** The connectors that `prove: "running"` has left for later. */
  readonly unproven: readonly string[];
  /** Proves those. It throws for one that is still not running, unless the scope is "running" again. */
  proveConnectors(scope?: "all" | "running"): Promise<void>;
  /** Throws, once, if the turn is read-only and the account has changed. */
  requireUnwritten(): Promise<void>;
  /**
   * Lets the next test in. It calls `requireUnwritten` first.
   * After a test that has `failed`, or a turn that never ends, the next reset also proves the password and looks for locks.
   */
  end(outcome?: { readonly failed?: boolean }): Promise<void>;
}
