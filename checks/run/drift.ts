import type { CheckResult } from "../../core/operations/check-report.js";
import { compareData } from "../../core/operations/verify.js";
import type { Project } from "../../core/engine/project.js";
import { OperationError, type Report } from "../../core/engine/report.js";
import type { Connector } from "../client/connector.js";
import type { Setting } from "../mapping/setting.js";

/** The smoke checks that rest on the seeded data. */
const READING = /^(read|time|case)\//;

/** For a run that has not reset the account: each failure that may be the account's fault says so. */
export async function withDrift(
  results: readonly CheckResult[],
  connectors: readonly Connector[],
  project: Project,
  { manifest, signal }: Setting,
): Promise<CheckResult[]> {
  const isSuspect = ({ status, id, call }: CheckResult): boolean =>
    status === "failed" && (id.startsWith("read/") || (READING.test(id) && call !== undefined));
  if (!results.some(isSuspect)) return [...results];
  const { changes, targets } = await compareData(project, manifest, { signal }).catch(partOf);
  return results.map((result) => {
    const connector = connectors.find(({ name }) => name === result.connector);
    // With cases alone, nothing tells which backend it reads.
    const reads = (name: string): boolean => !connector?.config.ops || connector.backends.includes(name);
    const drifted = targets.filter(
      ({ name }) => reads(name) && changes.some(({ target }) => target === name),
    );
    if (!isSuspect(result) || drifted.length === 0) return result;
    const notice =
      `The account has drifted from its seeded state in ${drifted.map(({ label }) => label).join(" and ")}, ` +
      "so the server may be right. Check again with --reset.";
    return { ...result, detail: `${result.detail}\n${notice}` };
  });
}

/** One backend that is down says nothing about the others. */
function partOf(error: unknown): Report {
  if (error instanceof OperationError) return error.report;
  throw error;
}
