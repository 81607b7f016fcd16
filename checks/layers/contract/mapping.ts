import type { Tool } from "@modelcontextprotocol/client";
import { closest } from "../../../project/config/check.js";
import { McptestError } from "../../../core/support/errors.js";
import { OPERATIONS, OPERATION_NAMES } from "../../../project/config/connector-operations.js";
import { Failure } from "../../verdict.js";
import type { Check } from "../check.js";
import { oauthOf } from "../../client/endpoint.js";
import type { Connector } from "../../client/connector.js";
import { placeholdersIn } from "../../mapping/placeholders.js";
import { mailProblemOf } from "../mail/mapping.js";
import { argumentProblems } from "./arguments.js";

/** Mistakes that need no server to be found. */
export function validateMapping(connector: Connector): void {
  const { name, config, setting } = connector;
  const fail = (problem: string, hint: string): never => {
    throw new McptestError("config", `${setting.config.source}: \`connectors.${name}${problem}.`, hint);
  };
  const requireKnown = (key: string, template: unknown, inputs: readonly string[] = []): void => {
    const known = [...inputs, ...Object.keys(connector.values)];
    const unknown = placeholdersIn(template).find((one) => !known.includes(one));
    const close = unknown && closest(unknown, known);
    if (unknown)
      fail(
        `${key}\` has no value for {${unknown}}`,
        close ? `Did you mean {${close}}?` : `It may hold {${known.join("}, {")}}.`,
      );
  };
  const mailProblem = mailProblemOf(connector);
  if (mailProblem) fail(...mailProblem);
  requireKnown("", [
    config.command,
    config.env,
    config.url,
    config.headers,
    config.bearer,
    config.oauth && oauthOf(config),
  ]);
  requireKnown(".cases", config.cases);
  for (const operation of OPERATION_NAMES.filter((one) => connector.maps(one))) {
    requireKnown(`.ops.${operation}`, connector.mappingsOf(operation), OPERATIONS[operation]);
    const used = placeholdersIn(connector.mappingsOf(operation));
    const namesItem = used.some(
      (one) =>
        /^(item\.(?!etag|imapMailbox)|path$)/.test(one) || (one === "name" && operation.startsWith("files.")),
    );
    if (/\.(update|delete|flag|move)$|^files\.create$/.test(operation) && !namesItem)
      fail(
        `.ops.${operation}\` does not name the item, so it could hit one that the run did not make`,
        `Use {item.uid}, {item.id} or ${operation.startsWith("mail.") ? "{item.imapUid}" : "{path}"} in its arguments.`,
      );
  }
  for (const backend of connector.backends) {
    if (!Object.keys(setting.connection).includes(backend))
      fail(
        `\` needs the ${backend} backend, which is off or not set up`,
        "Turn it on, and run `mcptest recreate`.",
      );
  }
}

export const toolsCheck: Check = {
  id: "tools",
  gate: "setup",
  async run(trial) {
    const { connector } = trial;
    const { tools } = await trial.link.send((client, options) => client.listTools(undefined, options), trial);
    connector.tools = tools;
    const cases = Object.entries(connector.config.cases ?? {});
    const problems = [
      ...OPERATION_NAMES.flatMap((one) =>
        connector.mappingsOf(one).flatMap(({ tool, args }) => mismatches(one, tool, args ?? {}, tools)),
      ),
      // A case may be about wrong arguments.
      ...cases.flatMap(([name, { tool, args = {}, expect }]) =>
        tool ? mismatches(name, tool, expect.refusal ? undefined : args, tools) : [],
      ),
    ];
    if (problems.length > 0)
      throw new Failure(problems.join("\n"), "The tools and arguments that the config names").because(
        "The mapping does not fit the server's tools.",
      );
    return `${tools.length} tools, which fit the mapping.`;
  },
};

function mismatches(
  user: string,
  name: string,
  args: Record<string, unknown> | undefined,
  tools: readonly Tool[],
): string[] {
  const tool = tools.find((one) => one.name === name);
  if (!tool)
    return [
      `${user}: There is no tool "${name}". The server offers: ${tools.map((one) => one.name).join(", ") || "none"}.`,
    ];
  return args ? argumentProblems(tool, args).map((problem) => `${user}: ${name} ${problem}`) : [];
}
