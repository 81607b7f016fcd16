import type { CheckReport } from "../../core/operations/check-report.js";
import { counted } from "../text.js";
import {
  evidenceIn,
  headlineOf,
  idsOf,
  latenciesOf,
  noticesOf,
  requestsOf,
  sectionsOf,
  tally,
  type Group,
  type Section,
} from "./summary.js";
import { visibleLine, visibleText } from "./visible.js";

const IDS_WIDTH = 400;
const LABELS: Partial<Record<string, string>> = { rerun: "Run it again", withheld: "Not quoted" };

/** For a CI summary or a bug report: each cause with one example. A server's words are only ever in code. */
export function markdownOf(report: CheckReport): string {
  const notices = noticesOf(report);
  const blocks = [
    "# mcptest check",
    `**${prose(headlineOf(report))}**`,
    ...(notices.length > 0 ? [fenced(notices.join("\n"))] : []),
    ...sectionsOf(report).flatMap(sectionBlocks),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function sectionBlocks(section: Section): string[] {
  const { name, results, failed, known, unchecked, unmapped, unusedTools, costliestCalls, incomplete } =
    section;
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`### ${title}`, items.map((item) => `- ${item}`).join("\n")] : [];
  const open = ({ cause, example, results }: Group): string =>
    `${prose(cause)} (${counted(results.length, "check")}, such as ${code(example.id)})`;
  return [
    `## ${prose(name)}: ${tally(results)}`,
    ...failed.flatMap(causeBlocks),
    ...list(
      "Incomplete",
      incomplete.map(({ operation, detail }) => `${code(operation)}: ${code(detail)}`),
    ),
    ...list("Known failures", known.map(open)),
    ...list("Unchecked", unchecked.map(open)),
    ...list("Not covered", [
      ...(unmapped.length > 0 ? [`Operations that are not mapped: ${unmapped.map(code).join(", ")}`] : []),
      ...(unusedTools.length > 0 ? [`Unused tools: ${unusedTools.map(code).join(", ")}`] : []),
    ]),
    ...list("Costliest calls", [
      ...costliestCalls.map(({ call, replyChars }) => `${counted(replyChars, "character")}: ${code(call)}`),
      ...section.busiestCalls.map(({ call, requests }) => `${counted(requests, "request")}: ${code(call)}`),
    ]),
  ];
}

function causeBlocks({ cause, example, results }: Group, index: number): string[] {
  const label = (name: string): string => LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
  return [
    `### ${index + 1}. ${prose(cause)} (${counted(results.length, "check")})`,
    `${code(example.id)} in the ${example.layer} layer:`,
    fenced(example.detail),
    ...[...latenciesOf(example), ...requestsOf(example), ...evidenceIn(example)].map(([name, text]) =>
      text.includes("\n") || text.length > 100
        ? `${label(name)}:\n\n${fenced(text)}`
        : `${label(name)}: ${code(text)}`,
    ),
    ...(results.length > 1 ? [`Also: ${code(idsOf(results.slice(1), IDS_WIDTH))}`] : []),
  ];
}

/** Our own sentences, which may hold a tool's name. A plain word in backticks stays code. */
function prose(text: string): string {
  return visibleLine(text).replace(/(`[\w.{}: -]+`)|[\\`*_[\]<>&|~#$@!]|:(?=\/)/g, (sign, span?: string) =>
    span === undefined ? `\\${sign}` : span,
  );
}

function code(text: string): string {
  const line = visibleLine(text);
  const ticks = ticksBeyond(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

function fenced(text: string): string {
  const fence = ticksBeyond(text, 3);
  return `${fence}text\n${visibleText(text)}\n${fence}`;
}

/** More backticks than the text has in a row, so that it cannot end its own code. */
function ticksBeyond(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}
