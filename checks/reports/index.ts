import { appendFile, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { CheckOptions, CheckReport, ReportFiles } from "../../core/operations/check-report.js";
import { combine, explain } from "../../core/engine/explain.js";
import { McptestError } from "../../core/support/errors.js";
import { makeFolder } from "../../core/support/files.js";
import { printable } from "../../core/support/printable.js";
import { OperationError } from "../../core/engine/report.js";
import { htmlOf } from "./html.js";
import { junitXml } from "./junit.js";
import { markdownOf } from "./markdown.js";
import { noticesOf } from "./summary.js";
import { describe } from "./text.js";

export { describe };

const LOG_MODE = 0o640;
const FORMATS = { html: htmlOf, markdown: markdownOf, junit: junitXml, log: logEntry };

type Format = keyof ReportFiles;

/** Runs the checks, and writes the files however the run ends. */
export async function withReportFiles(
  options: CheckOptions,
  run: () => Promise<CheckReport>,
): Promise<CheckReport> {
  const files = filesOf(options);
  // Before the run, which may be long.
  for (const [format, path] of files) {
    await makeFolder(dirname(path));
    await appendFile(path, "", { mode: format === "log" ? LOG_MODE : undefined });
  }
  const report = await run().catch(async (error: unknown) => {
    await save(reportOf(error), files);
    throw error;
  });
  await save(report, files);
  return report;
}

/** A run that could not begin has to show in the log too. */
export function reportOf(error: unknown): CheckReport {
  const known = error instanceof OperationError ? error.report : { error: explain(error) };
  return {
    format: 1,
    ok: false,
    changes: [],
    warnings: [],
    targets: [],
    connectors: [],
    results: [],
    incomplete: [],
    ...known,
  };
}

function filesOf(options: CheckOptions): [Format, string][] {
  const files = (Object.keys(FORMATS) as Format[]).flatMap((format): [Format, string][] => {
    const path = options[format];
    if (path === "") throw new McptestError("usage", `--${format} has no file name.`, "Give it one.");
    return path === undefined ? [] : [[format, resolve(path)]];
  });
  for (const [format, path] of files) {
    const [first] = files.find(([, other]) => other === path) ?? [];
    if (first !== format && !path.startsWith("/dev/"))
      throw new McptestError(
        "usage",
        `--${first ?? ""} and --${format} both name ${path}.`,
        "Give each its own file.",
      );
  }
  return options.dryRun ? [] : files;
}

/** An error here keeps the results, and the run's own error. */
async function save(report: CheckReport, files: readonly [Format, string][]): Promise<void> {
  const outcomes = await Promise.allSettled(
    files.map(async ([format, path]) =>
      (format === "log" ? appendFile : writeFile)(path, await FORMATS[format](report)),
    ),
  );
  const errors = outcomes.flatMap((one) => (one.status === "rejected" ? explain(one.reason) : []));
  if (errors.length === 0) return;
  throw new OperationError({ ...report, ok: false, error: combine([report.error ?? [], errors].flat()) });
}

function logEntry(report: CheckReport): string {
  const notices = noticesOf(report).map(printable);
  const lines = [`${new Date().toISOString()} mcptest check`, ...notices, ...describe(report, "failures")];
  return `${lines.join("\n")}\n\n`;
}
