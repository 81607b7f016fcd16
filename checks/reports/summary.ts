// What every report says, in the order in which a maintainer needs it.
import type { CallRequests, CheckReport, CheckResult, Latency } from "../../core/operations/check-report.js";
import { append } from "../text.js";

const STATUSES = ["passed", "failed", "known", "unchecked", "not mapped"] as const;
const EVIDENCE = ["call", "expected", "reply", "stderr", "withheld", "rerun"] as const;

export type Status = (typeof STATUSES)[number];

/** The checks of one connector that end alike for one reason. */
export interface Group {
  readonly cause: string;
  readonly example: CheckResult;
  readonly results: readonly CheckResult[];
}

export interface Section {
  readonly name: string;
  readonly results: readonly CheckResult[];
  readonly failed: readonly Group[];
  readonly known: readonly Group[];
  readonly unchecked: readonly Group[];
  readonly unmapped: readonly string[];
  readonly unusedTools: readonly string[];
  readonly costliestCalls: CheckReport["connectors"][number]["costliestCalls"];
  readonly busiestCalls: readonly CallRequests[];
  readonly incomplete: CheckReport["incomplete"];
}

export function sectionsOf(report: CheckReport): Section[] {
  return [...new Set(report.results.map(({ connector }) => connector))].map((name) => {
    const results = report.results.filter(({ connector }) => connector === name);
    const having = (status: Status): CheckResult[] => results.filter((one) => statusOf(one) === status);
    const {
      unusedTools = [],
      costliestCalls = [],
      busiestCalls = [],
    } = report.connectors.find((one) => one.name === name) ?? {};
    return {
      ...{ name, results, unusedTools, costliestCalls, busiestCalls },
      failed: byCause(having("failed")),
      known: byCause(having("known")),
      unchecked: byCause(having("unchecked")),
      unmapped: having("not mapped").map(({ id }) => id),
      incomplete: report.incomplete.filter(({ connector }) => connector === name),
    };
  });
}

/** The most frequent first. The example is the first to have run, since ordinary items come before odd ones. */
function byCause(results: readonly CheckResult[]): Group[] {
  const groups = new Map<string, CheckResult[]>();
  for (const result of results) append(groups, result.cause ?? result.detail, result);
  return [...groups]
    .flatMap(([cause, all]) => all.slice(0, 1).map((example) => ({ cause, example, results: all })))
    .sort((a, b) => b.results.length - a.results.length);
}

export function statusOf({ status, reason }: CheckResult): Status {
  return reason === "unmapped" ? "not mapped" : status;
}

export function countsOf(results: readonly CheckResult[]): [Status, number][] {
  return STATUSES.map((status): [Status, number] => [
    status,
    results.filter((one) => statusOf(one) === status).length,
  ]).filter(([, count]) => count > 0);
}

export function tally(results: readonly CheckResult[]): string {
  const counts = countsOf(results).map(([status, count]) => `${count} ${status}`);
  return counts.join(", ") || "no checks";
}

export function outcomeOf({ ok, error, results, incomplete }: CheckReport): "OK" | "INCOMPLETE" | "FAILED" {
  if (ok) return "OK";
  const hasFailed = error !== undefined || results.some(({ status }) => status === "failed");
  return incomplete.length > 0 && !hasFailed ? "INCOMPLETE" : "FAILED";
}

/** The last line of the terminal's report, and the first of the others. */
export function headlineOf(report: CheckReport): string {
  const { targets, results } = report;
  const backends = targets.length > 0 ? ` Backends: ${targets.map(({ label }) => label).join(", ")}.` : "";
  return `${outcomeOf(report)}: ${tally(results)}.${backends}`;
}

/** For a file, which has no stderr beside it. */
export function noticesOf({ warnings, error }: CheckReport): string[] {
  return [
    ...warnings.map((one) => `Warning: ${one}`),
    ...(error ? [`Error: ${error.message} ${error.hint}`] : []),
  ];
}

export function latenciesOf({ latency }: CheckResult): [string, string][] {
  const percentiles = ({ p50Ms, p95Ms, maxMs }: Latency): string =>
    `p50 ${p50Ms} ms, p95 ${p95Ms} ms, max ${maxMs} ms`;
  return (["connector", "backend"] as const).flatMap((side): [string, string][] => {
    const measured = latency?.[side];
    return measured ? [[side, percentiles(measured)]] : [];
  });
}

export function requestsOf({ cost: { requests } }: CheckResult): [string, string][] {
  return requests === undefined ? [] : [["requests", requests.toLocaleString("en")]];
}

export function evidenceIn(result: CheckResult): [string, string][] {
  return EVIDENCE.flatMap((name): [string, string][] => (result[name] ? [[name, result[name]]] : []));
}

/** As many ids as fit the width, and how many more there are. */
export function idsOf(results: readonly CheckResult[], width: number): string {
  const ids = results.map(({ id }) => id);
  let count = 1;
  while (count < ids.length && ids.slice(0, count + 1).join(", ").length <= width) count++;
  return ids.slice(0, count).join(", ") + (count < ids.length ? ` and ${ids.length - count} more` : "");
}
