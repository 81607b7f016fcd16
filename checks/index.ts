import type { CheckOptions, CheckReport } from "../core/operations/check-report.js";
import { withReportFiles } from "./reports/index.js";
import { check as runChecks } from "./run/index.js";

type Given = Parameters<typeof runChecks>;

/** `account.check`: the run, and the files that report on it. */
export function check(project: Given[0], account: Given[1], options: CheckOptions): Promise<CheckReport> {
  return withReportFiles(options, () => runChecks(project, account, options));
}
