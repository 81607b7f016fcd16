import { createRequire } from "node:module";
import { Command as Parser, CommanderError, Option } from "commander";
import { McptestError } from "../index.js";
import { backendNames } from "../provisioners/index.js";
import type { Command, Options } from "./command.js";
import { COMMANDS } from "./commands/index.js";

export interface Parsed {
  readonly command: Command;
  readonly options: Options;
  readonly operands: readonly string[];
}

type Flags = Omit<Options, "presets" | "workers"> & { preset?: string[]; workers?: string };

/** Undefined where the parser has printed the help or the version. */
export function parse(args: readonly string[]): Parsed | undefined {
  const { version, description } = createRequire(import.meta.url)("../../package.json") as Record<
    string,
    string
  >;
  const collect = (value: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...value.split(",").map((part) => part.trim()),
  ];
  const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  const parser = new Parser("mcptest")
    .description(description ?? "")
    .version(version ?? "")
    .option("--config <file>", "the config (default: the nearest mcptest.yaml)")
    .option("--only <targets>", `any of ${backendNames().join()}`, collect)
    .option("--preset <name>", "a set of data to seed; repeatable", collect)
    .option("--date <YYYY-MM-DD>", "the day around which calendar items lie")
    .option("--scale <factor>", "multiplies the counts of the large preset", factorOf)
    .option("--dry-run", "print the plan and write nothing")
    .option("--json", "print the result as one JSON object")
    .addOption(new Option("--quiet", "print only warnings, errors and differences").conflicts("verbose"))
    .option("--verbose", "print every request and change")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();

  let parsed: Parsed | undefined;
  const register = (parent: Parser, command: Command): void => {
    const subcommand = parent.command(command.name, { hidden: command.hidden }).description(command.summary);
    if (command.operands) subcommand.argument(command.operands);
    for (const [flag, meaning] of Object.entries(command.listFlags ?? {}))
      subcommand.option(flag, meaning, collect);
    for (const [flag, meaning] of Object.entries(command.repeatedFlags ?? {}))
      subcommand.option(flag, meaning, append);
    for (const [flag, meaning] of Object.entries(command.flags ?? {})) subcommand.option(flag, meaning);
    subcommand.action(() => {
      const { preset, workers, ...options } = subcommand.optsWithGlobals<Flags>();
      parsed = {
        command,
        operands: subcommand.args,
        options: { ...options, presets: preset, workers: countOf(workers) },
      };
    });
  };
  for (const entry of COMMANDS) {
    if ("commands" in entry) {
      const group = parser.command(entry.name).description(entry.summary);
      for (const command of entry.commands) register(group, command);
    } else register(parser, entry);
  }
  try {
    parser.parse(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const problem =
      error.code === "commander.help" ? "no command was given" : error.message.replace(/^error: /, "");
    throw new McptestError("usage", `Bad usage: ${problem}`, "See `mcptest --help`.");
  }
  return parsed;
}

function countOf(text: string | undefined): number | undefined {
  if (text === undefined || /^\d+$/.test(text)) return text === undefined ? undefined : Number(text);
  throw new McptestError(
    "usage",
    `--workers takes a whole number, not "${text}".`,
    "See `mcptest recreate --help`.",
  );
}

function factorOf(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new McptestError(
    "usage",
    `--scale takes a number above 0, not "${text}".`,
    "Give one such as 0.1 or 2.",
  );
}
