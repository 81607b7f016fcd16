import { Document, isCollection, isMap, isScalar, visit } from "yaml";
import { printable } from "../../core/support/printable.js";
import type { ConnectorConfig } from "../../project/config/connector-schema.js";
import type { Draft } from "./draft.js";

const WIDTH = 110;
/** Longer ones would not fit on their line. */
const LONGEST_FLOW = 90;

/**
 * The connector as an entry of `connectors`, with no indentation.
 * @param unmapped Each tool that no operation uses, with the reason.
 */
export function render(
  name: string,
  config: ConnectorConfig,
  draft: Draft,
  unmapped: ReadonlyMap<string, string>,
): string {
  const document = new Document({ [name]: config }, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Pair(_, { key, value }) {
      const isFlow = isScalar(key) && ["command", "args", "mediaTypes"].includes(String(key.value));
      if (isFlow && isCollection(value)) value.flow = JSON.stringify(value).length <= LONGEST_FLOW;
    },
  });
  for (const section of [document.getIn([name]), document.getIn([name, "ops"])]) {
    for (const { key } of isMap(section) ? section.items : []) {
      if (!isScalar(key)) continue;
      const isUntried = draft.untried.some((operation) => operation === key.value);
      const remark = isUntried ? "Untried: drafted from the schema." : draft.remarks.get(String(key.value));
      if (remark) key.commentBefore = ` ${remark}`;
    }
  }
  const comments = describeUnmapped(unmapped).map((line) => `  # ${line}\n`);
  return document.toString({ lineWidth: 0 }) + comments.join("");
}

export function describeUnmapped(unmapped: ReadonlyMap<string, string>): string[] {
  return [...new Set(unmapped.values())].flatMap((reason) => {
    // A line end in a name would end the comment.
    const names = [...unmapped].flatMap(([tool, why]) =>
      why === reason ? printable(tool).replace(/\s/g, " ") : [],
    );
    const rows = names.join(", ").match(new RegExp(String.raw`\S.{0,${WIDTH - 15}}(?=\s|$)|\S+`, "g")) ?? [];
    return [`Unmapped, since ${reason}:`, ...rows.map((row) => `  ${row}`)];
  });
}

export function indented(text: string, columns: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(columns));
}
