import { relative } from "node:path";
import { nameOf } from "../core/engine/report.js";
import { PROXY, PROXY_LABEL } from "../core/operations/proxy.js";
import { isWithin } from "../core/support/paths.js";
import { printable } from "../core/support/printable.js";
import type { Report, TargetChange, TargetReport } from "../index.js";
import type { Options } from "./command.js";

const MOST_LISTED = 20;
const PAST = { create: "created", update: "updated", delete: "deleted" } as const;

export function table(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number): number =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    `  ${row.map((cell, column) => printable(cell).padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd(),
  );
}

export function count(number: number, thing: string): string {
  return `${number} ${thing}${number === 1 ? "" : "s"}`;
}

/** A path below the current folder is shorter without it. */
export function shorten(address: string): string {
  return address.startsWith("/") && isWithin(process.cwd(), address)
    ? relative(process.cwd(), address)
    : address;
}

/** What a verdict on the account is limited to. */
export function partOf({ targets }: Report, { only }: Options): string {
  const names = new Set(targets.map(({ name }) => name));
  return only && names.size > 0 ? ` in ${[...names].join(", ")}` : "";
}

/** A target as reports call it, with the worker or the person whose it is. */
export function targetOf({ target, worker, person }: TargetChange, targets: readonly TargetReport[]): string {
  const label = target === PROXY ? PROXY_LABEL : targets.find(({ name }) => name === target)?.label;
  return nameOf({ label: label ?? target, worker, person });
}

export function listChanges(
  changes: readonly TargetChange[],
  targets: readonly TargetReport[] = [],
): string[] {
  return table(changes.map((change) => [targetOf(change, targets), change.action, shorten(change.item)]));
}

/** All of a plan, but of what was done only as much as fits a screen. */
export function listIfFew({ changes, targets }: Report, { dryRun, verbose }: Options): string[] {
  return dryRun || verbose || changes.length <= MOST_LISTED ? listChanges(changes, targets) : [];
}

export function tally(changes: readonly TargetChange[]): string {
  const counts = Object.entries(PAST).map(([action, past]) => ({
    past,
    number: changes.filter((change) => change.action === action).length,
  }));
  return (
    counts.flatMap(({ past, number }) => (number > 0 ? [`${number} ${past}`] : [])).join(", ") || "unchanged"
  );
}

/** The report of a command that works on the targets. */
export function describe(report: Report, options: Options, done: string): string[] {
  const { changes, targets } = report;
  if (options.dryRun)
    return [
      ...listIfFew(report, options),
      `Dry run: ${count(changes.length, "change")} planned, nothing written.`,
    ];
  const overview = targets.map((one) => [
    nameOf(one),
    shorten(one.address),
    tally(
      changes.filter(
        ({ target, worker, person }) => target === one.name && worker === one.worker && person === one.person,
      ),
    ),
  ]);
  const list = listIfFew(report, options);
  return [
    ...list,
    ...(list.length > 0 ? [""] : []),
    ...table(overview),
    changes.length > 0 ? done : `Nothing changed. ${done}`,
  ];
}

/** Which targets failed and why, and which finished all the same. */
export function describeFailure({ error, targets }: Report): { problems: string[]; outcome: string[] } {
  const failed = targets.flatMap((target) => (target.error ? [target.error] : []));
  const rest = (field: "message" | "hint"): string[] =>
    (error?.[field] ?? "")
      .split("\n")
      .filter((line) => !failed.some((one) => one[field].split("\n").includes(line)));
  const problems = [
    [...rest("message"), ...rest("hint")].join("\n"),
    ...failed.map(({ message, hint }) => `${message}\n${hint}`),
  ];
  const named = (status: TargetReport["status"], title: string): string[] => {
    const labels = targets.filter((target) => target.status === status).map(nameOf);
    return labels.length > 0 ? [`${title}: ${labels.join(", ")}.`] : [];
  };
  const outcome = [
    ...named("failed", "Failed"),
    ...named("finished", "Finished"),
    ...named("untouched", "Not touched"),
  ];
  return { problems: [...new Set(problems.filter(Boolean))], outcome };
}
