import type { Command, Options } from "../command.js";

interface Flags extends Options {
  readonly url?: string;
  readonly env?: string[];
  readonly header?: string[];
  readonly name?: string;
  readonly write?: boolean;
}

export const map: Command = {
  name: "map",
  summary: "draft the connector for an MCP server, calling only tools that read",
  operands: "[command...]",
  repeatedFlags: {
    "--env <KEY=VALUE>": "a variable for the command, which may hold {placeholders}; repeatable",
    "--header <line>": "with --url, a header as 'Name: value'; repeatable",
  },
  flags: {
    "--url <url>": "a running server, in place of a command",
    "--name <name>": "the connector's name (default: the server's own)",
    "--write": "add the connector to the config",
  },
  async run({ open, options, operands, reporter }) {
    const flags: Flags = options;
    const report = await (await open()).map({ ...flags, command: operands, headers: flags.header });
    const [change] = report.changes;
    if (change)
      reporter.progress(
        flags.dryRun
          ? `Would add "${report.name}" to ${change.item}.`
          : `Added "${report.name}" to ${change.item}. Read the untried operations, then run \`mcptest check\`.`,
      );
    return { json: report, lines: report.yaml.trimEnd().split("\n"), essential: !flags.write };
  },
};
