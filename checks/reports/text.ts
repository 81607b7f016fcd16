import type { CheckReport, CheckResult } from "../../core/operations/check-report.js";
import { collapse, counted } from "../text.js";
import {
  evidenceIn,
  headlineOf,
  idsOf,
  latenciesOf,
  requestsOf,
  sectionsOf,
  tally,
  type Group,
  type Section,
} from "./summary.js";
import { visibleLine } from "./visible.js";

/** One example of each cause, each failure in full, or each check. */
export type Extent = "causes" | "failures" | "checks";

/** With the lines of progress and the warnings, a run stays within 100. */
const MOST_LINES = 90;
const WIDTH = 150;
const IDS_WIDTH = 80;

/** Each line of a server's text is indented, so that none can pass for one of ours. */
export function describe(report: CheckReport, extent: Extent = "causes"): string[] {
  const sections = sectionsOf(report);
  const groups = sections.flatMap(({ failed }) => failed).sort((a, b) => b.results.length - a.results.length);
  const hint = extent === "causes" && groups.length > 0 ? ["", "--verbose shows every check in full."] : [];
  const linesWith = (terse: readonly Group[]): string[] => [
    ...sections.flatMap((section) => sectionLines(section, extent, terse)),
    ...hint,
    headlineOf(report),
  ];
  // Where the causes are too many for the screen, the rarest give up their call and reply first.
  let full = groups.length;
  while (extent === "causes" && full > 0 && linesWith(groups.slice(full)).length > MOST_LINES) full--;
  return linesWith(groups.slice(full)).map(visibleLine);
}

/** One check in full. */
export function linesOf(result: CheckResult): string[] {
  const [summary = "", ...more] = result.detail.split("\n");
  const fields = [
    ...latenciesOf(result),
    ...requestsOf(result),
    ...(result.status === "passed" ? [] : evidenceIn(result)),
  ];
  return [
    headOf(result, summary),
    ...more.map((line) => `    ${line}`),
    ...fields.flatMap(([name, text]) => fieldLines(name, text.split("\n"))),
  ];
}

function sectionLines(section: Section, extent: Extent, terse: readonly Group[]): string[] {
  const { name, results, failed, incomplete } = section;
  const causes = failed.flatMap((group, index) => [
    ...(index > 0 && terse.includes(failed[index - 1] ?? group) ? [] : [""]),
    `  ${index + 1}. ${group.cause} (${counted(group.results.length, "check")})`,
    ...(extent === "causes"
      ? exampleLines(group, terse.includes(group))
      : group.results.flatMap(linesOf)
    ).map(indent),
  ]);
  const isShown = (result: CheckResult): boolean =>
    extent === "causes" ? failed.some(({ example }) => example === result) : result.status === "failed";
  const listed = results.filter((one) => {
    const isMeasure =
      one.latency !== undefined || (one.id === "protocol-versions" && one.status === "passed");
    return !isShown(one) && (isMeasure || (extent === "checks" && one.status === "passed"));
  });
  const rest = [
    ...listed.flatMap((one) => (extent === "causes" ? measureLines(one) : linesOf(one))),
    ...openLines(section, extent),
    ...aboutTools(section),
    ...incomplete.map(({ operation, detail }) => `  incomplete ${operation}: ${detail}`),
  ];
  return [
    `${name}: ${tally(results)}`,
    ...causes,
    ...(causes.length > 0 && rest.length > 0 ? [""] : []),
    ...rest,
  ];
}

function exampleLines({ example, results }: Group, isTerse: boolean): string[] {
  // The log of a server that has answered seldom says more than its reply.
  const isLogTelling = example.reply === undefined || /^\[\w*[eE]rror\w*\]/.test(example.reply);
  const evidence = evidenceIn(example).filter(([name]) =>
    isTerse ? name === "rerun" : name !== "stderr" || isLogTelling,
  );
  const brief = (name: string, text: string): string => {
    if (name === "rerun" || name === "withheld") return text;
    if (name === "reply") return shorten(text, 2 * WIDTH);
    return shorten(name === "stderr" ? text.slice(text.lastIndexOf("\n") + 1) : text);
  };
  // Each line of a detail is a fault of its own, such as one mistake in the mapping.
  const [summary = "", ...more] = example.detail.split("\n").map((line) => shorten(line, 3 * WIDTH));
  return [
    headOf(example, summary),
    ...more.map((line) => `    ${line}`),
    ...[...latenciesOf(example), ...evidence].flatMap(([name, text]) =>
      fieldLines(name, [brief(name, text)]),
    ),
    ...fieldLines("also", results.length > 1 && !isTerse ? [idsOf(results.slice(1), IDS_WIDTH)] : []),
  ];
}

function measureLines(result: CheckResult): string[] {
  const latencies = latenciesOf(result).flatMap(([name, text]) => fieldLines(name, [text]));
  return [headOf(result, shorten(result.detail)), ...latencies];
}

/** The checks that have neither passed nor failed. */
function openLines({ known, unchecked, unmapped }: Section, extent: Extent): string[] {
  const groups = [...known, ...unchecked].flatMap(({ cause, example, results }) => {
    const reason = example.status === "known" ? shorten(example.detail, 3 * WIDTH) : cause;
    const line = `  ${example.status} ${idsOf(results, 0)}: ${reason}`;
    if (extent !== "checks") return line;
    return [`  ${cause} (${counted(results.length, "check")})`, ...results.flatMap(linesOf).map(indent)];
  });
  return [...groups, ...(unmapped.length > 0 ? [`  not mapped: ${unmapped.join(", ")}`] : [])];
}

function aboutTools({ unusedTools, costliestCalls, busiestCalls }: Section): string[] {
  const entry = ({ id, call }: { id: string; call: string }, amount: number): string =>
    `${call.replace(/ \{.*/s, "")} ${amount.toLocaleString("en")} (${id})`;
  const requests = busiestCalls.map((one) => entry(one, one.requests));
  const costs = costliestCalls.map((one) => entry(one, one.replyChars));
  return [
    ...(unusedTools.length > 0 ? [`  unused tools: ${unusedTools.join(", ")}`] : []),
    ...(costs.length > 0 ? [`  costliest calls, in characters: ${costs.join(", ")}`] : []),
    ...(requests.length > 0 ? [`  costliest calls, in requests: ${requests.join(", ")}`] : []),
  ];
}

function headOf({ status, id, layer }: CheckResult, summary: string): string {
  return `  ${status} ${id} (${layer}): ${summary}`;
}

function fieldLines(name: string, lines: readonly string[]): string[] {
  return lines.map((line, index) => `    ${(index === 0 ? name : "").padEnd(10)}${line}`);
}

function indent(line: string): string {
  return `   ${line}`;
}

function shorten(text: string, width = WIDTH): string {
  const line = collapse(text);
  return line.length > width ? `${line.slice(0, width)}…` : line;
}
