import type { CheckReport, CheckResult, Latency } from "../../core/check-report.js";
import { printable } from "../../core/printable.js";

const STATUSES = ["passed", "failed", "known", "unchecked"] as const;
const EVIDENCE = ["call", "expected", "reply", "stderr", "rerun"] as const;

/** Each line of a server's text is indented, so that none can pass for one of ours. */
export function describe(report: CheckReport, verbose = false): string[] {
  const { results, targets } = report;
  const lines = [...new Set(results.map(({ connector }) => connector))].flatMap((connector) => {
    const own = results.filter((result) => result.connector === connector);
    const listed = own.filter(
      ({ status, latency, id }) =>
        verbose || latency || id === "protocol-versions" || ["failed", "known"].includes(status),
    );
    const open = own.filter((result) => result.status === "unchecked" && !listed.includes(result));
    const reasons = [...new Set(open.map(({ detail }) => detail))].map((reason) => {
      const ids = open.filter(({ detail }) => detail === reason).map(({ id }) => id);
      return `  unchecked ${ids.length > 12 ? `${ids.length} checks` : ids.join(", ")}: ${reason}`;
    });
    return [`${connector}: ${tally(own)}`, ...listed.flatMap(linesOf), ...reasons];
  });
  const backends = targets.length > 0 ? ` Backends: ${targets.map(({ label }) => label).join(", ")}.` : "";
  return [...lines, `${report.ok ? "OK" : "FAILED"}: ${tally(results)}.${backends}`].map(printable);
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
  const counts = STATUSES.map(
    (status) => `${results.filter((result) => result.status === status).length} ${status}`,
  );
  return counts.filter((text) => !text.startsWith("0 ")).join(", ") || "no checks";
}
