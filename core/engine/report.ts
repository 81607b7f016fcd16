import { McptestError, type ErrorCode } from "../support/errors.js";
import type { Change } from "./plan.js";

export interface TargetChange extends Change {
  /** A target's name, or "output" for fixtures and "programs" for installs. */
  readonly target: string;
  /** Only in the account of a parallel worker. */
  readonly worker?: number;
  /** Only in the account of one of the config's `people`. */
  readonly person?: string;
}

export interface ErrorReport {
  readonly code: ErrorCode;
  readonly message: string;
  readonly hint: string;
}

export interface TargetReport {
  readonly name: string;
  readonly label: string;
  readonly address: string;
  readonly worker?: number;
  readonly person?: string;
  /** "untouched": the run ended before it came to this target. */
  readonly status: "finished" | "failed" | "untouched";
  readonly error?: ErrorReport;
}

/** A target's label, and whose it is. */
export function nameOf({ label, worker, person }: Pick<TargetReport, "label" | "worker" | "person">): string {
  const whose = [
    ...(worker === undefined ? [] : [`worker ${worker}`]),
    ...(person === undefined ? [] : [person]),
  ];
  return whose.length === 0 ? label : `${label} (${whose.join(", ")})`;
}

/** What an operation did, or in a dry run would do. It is also the JSON of the command line. */
export interface Report {
  readonly format: 1;
  /** False after an error, and when `verify` or `generate --check` has found differences. */
  readonly ok: boolean;
  readonly changes: readonly TargetChange[];
  readonly warnings: readonly string[];
  readonly targets: readonly TargetReport[];
  readonly error?: ErrorReport;
}

/** What every operation throws. The report says which targets failed and which finished. */
export class OperationError extends McptestError {
  override readonly name = "OperationError";

  /** Also for one from another copy of this class, as with McptestError. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof McptestError && value.name === "OperationError";
  }

  constructor(readonly report: Report & { readonly error: ErrorReport }) {
    super(report.error.code, report.error.message, report.error.hint);
  }
}
