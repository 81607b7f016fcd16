import { appendFile, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { CheckReport } from "../../core/operations/check-report.js";
import { combine, explain } from "../../core/engine/explain.js";
import { makeFolder } from "../../core/support/files.js";
import { printable } from "../../core/support/printable.js";
import { OperationError } from "../../core/engine/report.js";
import { junitXml } from "./junit.js";
import { describe } from "./text.js";

export { describe };

interface ReportFiles {
  readonly junit?: string;
  readonly log?: string;
}

const LOG_MODE = 0o640;

/** A run that could not begin has to show in the log too. */
export function reportOf(error: unknown): CheckReport {
  const known = error instanceof OperationError ? error.report : { error: explain(error) };
  return {
    format: 1,
    ok: false,
    changes: [],
    warnings: [],
    targets: [],
    results: [],
    incomplete: [],
    ...known,
  };
}

/** Before the run, which may be long. */
export async function requireWritable({ junit, log }: ReportFiles): Promise<void> {
  for (const path of [junit, log]) if (path) await makeFolder(dirname(resolve(path)));
  if (junit) await appendFile(junit, "");
  if (log) await appendFile(log, "", { mode: LOG_MODE });
}

/** An error here keeps the results, and the run's own error. */
export async function saveReports(report: CheckReport, { junit, log }: ReportFiles): Promise<void> {
  const outcomes = await Promise.allSettled([
    junit && writeFile(junit, junitXml(report)),
    log && appendFile(log, logEntry(report), { mode: LOG_MODE }),
  ]);
  const errors = outcomes.flatMap((one) => (one.status === "rejected" ? explain(one.reason) : []));
  if (errors.length === 0) return;
  throw new OperationError({ ...report, ok: false, error: combine([report.error ?? [], errors].flat()) });
}

function logEntry(report: CheckReport): string {
  const { warnings, error } = report;
  const notes = [
    ...warnings.map((one) => `Warning: ${one}`),
    ...(error ? [`Error: ${error.message} ${error.hint}`] : []),
  ];
  const lines = [`${new Date().toISOString()} mcptest check`, ...notes.map(printable), ...describe(report)];
  return `${lines.join("\n")}\n\n`;
}
