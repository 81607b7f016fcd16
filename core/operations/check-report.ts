import type { ResetOptions } from "./reset.js";
import type { Report } from "../engine/report.js";

export type CheckLayer = "smoke" | "functional" | "edge" | "faults" | "stress";

/** Files to write the report to, also when the run ends in an error. A dry run writes none. */
export interface ReportFiles {
  /** One self-contained page. */
  readonly html?: string;
  readonly markdown?: string;
  readonly junit?: string;
  /** It is appended to. */
  readonly log?: string;
}

/** The options of a reset go to those before and after the layers that write. */
export interface CheckOptions extends ResetOptions, ReportFiles {
  /** By default smoke. */
  readonly layers?: readonly CheckLayer[];
  /** By default all in the config. */
  readonly connectors?: readonly string[];
  /** Only the checks with these ids, in which `*` stands for any text. */
  readonly ids?: readonly string[];
  /** Seconds for each check. By default 30. */
  readonly timeout?: number;
  /** Take the account's lease and reset it before the smoke layer, as before the others. */
  readonly reset?: boolean;
  /** Stop at the first failure. */
  readonly bail?: boolean;
  /** Save each server's tools, resources and prompts as its snapshot. */
  readonly update?: boolean;
  /** Quote the replies and the stderr of a connector that has shown no seeded marker. They may be real data. */
  readonly quoteUnproven?: boolean;
  /** Allow the stress layer, and a reset with a bulk write, on servers outside the sandbox. */
  readonly allowLoad?: boolean;
}

export interface Latency {
  readonly calls: number;
  readonly p50Ms: number;
  readonly p95Ms: number;
  readonly maxMs: number;
}

export interface CheckResult {
  readonly connector: string;
  readonly layer: CheckLayer;
  readonly id: string;
  /** "known": it failed, as `knownFailures` says. "unchecked": there is no verdict, and `detail` says why. */
  readonly status: "passed" | "failed" | "known" | "unchecked";
  /** For some that are "unchecked": the operation is not mapped, the reply allows no verdict, or no request passes the proxy. */
  readonly reason?: "unmapped" | "reply" | "proxy";
  readonly detail: string;
  /**
   * Unless it has passed: one sentence on what the server does wrong, or on what would get it checked.
   * Checks that meet the same fault have the same cause.
   */
  readonly cause?: string;
  readonly durationMs: number;
  readonly cost: {
    /** The characters of text in the check's longest reply. */
    readonly replyChars: number;
    /** With `faults: true`: the most requests that one of its calls has sent to the backends. */
    readonly requests?: number;
  };
  /** With the option `html`: the check's first calls. `reply` is missing where it may not be quoted. */
  readonly calls?: readonly { readonly call: string; readonly reply?: string }[];
  /** In the stress layer. `backend` is the same load without the connector. */
  readonly latency?: { readonly connector: Latency; readonly backend?: Latency };
  /** This and the fields below come with a failure, and with a reply that allows no verdict. */
  readonly call?: string;
  readonly expected?: string;
  readonly reply?: string;
  readonly stderr?: string;
  /** Why there is no `reply` or `stderr`, although the server has said something. */
  readonly withheld?: string;
  /** A shell command that runs this check alone. */
  readonly rerun?: string;
}

/** A mapped operation of which most replies allow no verdict, or "faults" for a connector that no fault reaches. */
export interface IncompleteOperation {
  readonly connector: string;
  readonly operation: string;
  readonly detail: string;
}

export interface CallCost {
  /** The check that made the call. */
  readonly id: string;
  readonly call: string;
  readonly replyChars: number;
}

export interface CallRequests extends Omit<CallCost, "replyChars"> {
  readonly requests: number;
}

export interface CheckedConnector {
  readonly name: string;
  /** The server's tools that no operation and no case uses. */
  readonly unusedTools: readonly string[];
  /** The longest ordinary reply of each tool, for the three tools that lead. */
  readonly costliestCalls: readonly CallCost[];
  /** With `faults: true`: the same by the requests that a call sends to the backends. */
  readonly busiestCalls?: readonly CallRequests[];
}

export interface CheckReport extends Report {
  readonly connectors: readonly CheckedConnector[];
  readonly results: readonly CheckResult[];
  /** With any of these, `ok` is false. */
  readonly incomplete: readonly IncompleteOperation[];
}
