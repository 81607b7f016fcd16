import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@modelcontextprotocol/client";
import { isRecord } from "../../../core/support/json.js";
import type { OwnCase } from "../../../project/config/connector-schema.js";
import { Failure } from "../../verdict.js";
import type { Check } from "../check.js";
import type { Reply } from "../../client/reply.js";
import { readResource } from "../../client/resource-links.js";
import type { Connector } from "../../client/connector.js";
import { requirePassages, requireRefusal } from "../../judges/items.js";
import { fillFields, fillText } from "../../mapping/placeholders.js";
import type { Trial } from "../../client/trial.js";

/** A tool counts as writing unless its case says otherwise. */
export function caseChecks({ config }: Connector, which: "reading" | "writing"): Check[] {
  return Object.entries(config.cases ?? {})
    .filter(([, { tool, readOnly }]) => (tool && !readOnly ? "writing" : "reading") === which)
    .map(([name, one]) => ({ id: `case/${name}`, run: (trial) => judge(trial, one) }));
}

async function judge(trial: Trial, one: OwnCase): Promise<string> {
  const { values } = trial.connector;
  const { refusal, text = [], structuredContent } = one.expect;
  const tool = trial.connector.toolNamed(one.tool ?? "");
  if (one.readOnly && tool && isDestructive(tool))
    throw new Failure(
      `The server marks ${tool.name} as destructive, so the case was not run. Remove its \`readOnly\`, which moves it to the functional layer.`,
      "A tool with no destructiveHint",
    ).because("A case with `readOnly` names a destructive tool.");
  const reply = await send(trial, one);
  if (refusal) requireRefusal(reply, "the call");
  if (refusal !== true && reply.refusal !== refusal)
    throw new Failure(
      `The server answered with ${reply.refusal ?? ""}.`,
      refusal ? `A refusal with ${refusal}` : "An answer",
    ).because(
      refusal
        ? "A case gets another kind of error than it expects."
        : "A case gets an error in place of an answer.",
    );
  requirePassages(
    reply,
    [text].flat().map((passage) => fillText(passage, values)),
  );
  const fields = structuredContent && fillFields(structuredContent, values);
  if (fields && !contains(reply.structuredContent, fields))
    throw new Failure("structuredContent differs.", JSON.stringify(fields)).because(
      "A case gets other structuredContent than it expects.",
    );
  return "As expected.";
}

/** By the protocol, a tool that says that it writes is destructive unless it says otherwise. */
function isDestructive({ annotations }: Tool): boolean {
  return annotations?.destructiveHint ?? annotations?.readOnlyHint === false;
}

function send(trial: Trial, { tool, resource, prompt = "", args: template = {} }: OwnCase): Promise<Reply> {
  const { values } = trial.connector;
  const args = fillFields(template, values);
  if (tool) return trial.callTool({ name: tool, args });
  if (resource) {
    const uri = fillText(resource, values);
    return trial.ask({ name: "resources/read", args: { uri } }, (client, options) =>
      readResource(client, uri, options),
    );
  }
  const texts = Object.fromEntries(Object.entries(args).map(([key, value]) => [key, String(value)]));
  return trial.ask({ name: `prompts/get ${prompt}`, args }, async (client, options) => {
    const { messages } = await client.getPrompt({ name: prompt, arguments: texts }, options);
    return { content: messages.map(({ content }) => content) };
  });
}

/** An object may have more fields than are expected. A list may not have more items. */
function contains(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected))
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((one, index) => contains(actual[index], one))
    );
  if (!isRecord(expected)) return isDeepStrictEqual(actual, expected);
  return isRecord(actual) && Object.entries(expected).every(([key, value]) => contains(actual[key], value));
}
