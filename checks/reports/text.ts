import type { CheckReport, CheckResult, Latency } from "../../core/operations/check-report.js";
import { printable } from "../../core/support/printable.js";

const STATUSES = ["passed", "failed", "known", "unchecked", "not mapped"] as const;
const EVIDENCE = ["call", "expected", "reply", "stderr", "withheld", "rerun"] as const;

/** Each line of a server's text is indented, so that none can pass for one of ours. */
export function describe(report: CheckReport, verbose = false): string[] {
  const { results, incomplete, targets } = report;
  const lines = [...new Set(results.map(({ connector }) => connector))].flatMap((connector) => {
    const own = results.filter((result) => result.connector === connector);
    const listed = own.filter(
      ({ status, reason, latency, id }) =>
        verbose || latency || id === "protocol-versions" || (["failed", "known"].includes(status) && !reason),
    );
    const open = own.filter((result) => result.status !== "passed" && !listed.includes(result));
    const reasons = [...new Map(open.map((result) => [result.detail, result])).values()].map((one) => {
      const ids = open.filter(({ detail }) => detail === one.detail).map(({ id }) => id);
      const named = ids.length > 12 ? `${ids.length} checks` : ids.join(", ");
      return one.reason === "unmapped" ? `  not mapped: ${named}` : `  ${one.status} ${named}: ${one.detail}`;
    });
    const gaps = incomplete
      .filter((one) => one.connector === connector)
      .map(({ operation, detail }) => `  incomplete ${operation}: ${detail}`);
    return [`${connector}: ${tally(own)}`, ...listed.flatMap(linesOf), ...reasons, ...gaps];
  });
  const backends = targets.length > 0 ? ` Backends: ${targets.map(({ label }) => label).join(", ")}.` : "";
  return [...lines, `${outcomeOf(report)}: ${tally(results)}.${backends}`].map(printable);
}

function outcomeOf({ ok, error, results, incomplete }: CheckReport): string {
  if (ok) return "OK";
  const hasFailed = error !== undefined || results.some(({ status }) => status === "failed");
  return incomplete.length > 0 && !hasFailed ? "INCOMPLETE" : "FAILED";
}

export function linesOf(result: CheckResult): string[] {
  const { status, layer, id, detail, latency } = result;
  const field = (name: string, text: string | undefined): string[] =>
    text?.split("\n").map((line, index) => `    ${(index === 0 ? name : "").padEnd(10)}${line}`) ?? [];
  const [summary = "", ...more] = detail.split("\n");
  return [
    `  ${status} ${id} (${layer}): ${summary}`,
    ...more.map((line) => `    ${line}`),
    ...field("connector", latency && percentiles(latency.connector)),
    ...field("backend", latency?.backend && percentiles(latency.backend)),
    ...(status === "failed" ? EVIDENCE.flatMap((name) => field(name, result[name])) : []),
  ];
}

function percentiles({ p50Ms, p95Ms, maxMs }: Latency): string {
  return `p50 ${p50Ms} ms, p95 ${p95Ms} ms, max ${maxMs} ms`;
}

function tally(results: readonly CheckResult[]): string {
  const words = results.map(({ status, reason }) => (reason === "unmapped" ? "not mapped" : status));
  const counts = STATUSES.map((status) => `${words.filter((word) => word === status).length} ${status}`);
  return counts.filter((text) => !text.startsWith("0 ")).join(", ") || "no checks";
}
