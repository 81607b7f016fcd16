import { appendFile, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { CheckReport } from "../../core/check-report.js";
import { explain } from "../../core/explain.js";
import { makeFolder } from "../../core/files.js";
import { printable } from "../../core/printable.js";
import { OperationError } from "../../core/report.js";
import { junitXml } from "./junit.js";
import { describe } from "./text.js";

export { describe };

/** A run that could not begin has to show in the log too. */
export function reportOf(error: unknown): CheckReport {
  const known = error instanceof OperationError ? error.report : { error: explain(error) };
  return { format: 1, ok: false, changes: [], warnings: [], targets: [], results: [], ...known };
}

export async function saveReports(
  report: CheckReport,
  { junit, log }: { junit?: string; log?: string },
): Promise<void> {
  for (const path of [junit, log]) if (path) await makeFolder(dirname(resolve(path)));
  if (junit) await writeFile(junit, junitXml(report));
  if (!log) return;
  const { warnings, error } = report;
  const notes = [
    ...warnings.map((one) => `Warning: ${one}`),
    ...(error ? [`Error: ${error.message} ${error.hint}`] : []),
  ];
  const lines = [`${new Date().toISOString()} mcptest check`, ...notes.map(printable), ...describe(report)];
  await appendFile(log, `${lines.join("\n")}\n\n`, { mode: 0o640 });
}
