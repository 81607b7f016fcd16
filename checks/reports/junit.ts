import type { CheckReport, CheckResult } from "../../core/operations/check-report.js";
import { printable } from "../../core/support/printable.js";
import { escapeXml } from "../../core/support/xml.js";
import { linesOf } from "./text.js";

/** One suite, with the connector and the layer as each case's class. An incomplete operation and a run's error are cases too. */
export function junitXml({ results, incomplete, warnings, error }: CheckReport): string {
  const count = (...statuses: string[]): number =>
    results.filter(({ status }) => statuses.includes(status)).length;
  const errors = error
    ? [
        `<testcase classname="mcptest" name="run"><error type="${error.code}" message="${xml(error.message)}">${xml(error.hint)}</error></testcase>`,
      ]
    : [];
  const gaps = incomplete.map(
    ({ connector, operation, detail }) =>
      `<testcase classname="${xml(connector)}.incomplete" name="${operation}"><failure message="${xml(detail)}"/></testcase>`,
  );
  const counts = `tests="${results.length + gaps.length + errors.length}" failures="${count("failed") + gaps.length}" errors="${errors.length}" skipped="${count("known", "unchecked")}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites><testsuite name="mcptest check" ${counts}>`,
    ...results.map(testcase),
    ...gaps,
    ...errors,
    `<system-err>${warnings.map(xml).join("\n")}</system-err>`,
    "</testsuite></testsuites>\n",
  ].join("\n");
}

function testcase(result: CheckResult): string {
  const { connector, layer, id, status, detail, durationMs } = result;
  const lines = [...(result.cause ? [result.cause] : []), ...linesOf(result)].map(xml).join("\n");
  const inner =
    status === "failed"
      ? `<failure message="${xml(detail)}">${lines}</failure>`
      : status === "passed"
        ? `<system-out>${lines}</system-out>`
        : `<skipped message="${status}: ${xml(detail)}"/>`;
  return `<testcase classname="${xml(connector)}.${layer}" name="${xml(id)}" time="${durationMs / 1000}">${inner}</testcase>`;
}

/** XML has no way to write control characters, lone surrogates or these two code points. */
function xml(text: string): string {
  return escapeXml(printable(text).replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD"));
}
