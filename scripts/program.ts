import { createRequire } from "node:module";
import { constants } from "node:os";
import { Command as Parser, CommanderError, Option } from "commander";
import { explain } from "../core/explain.js";
import { McptestError, OperationError, openAccount, type Report } from "../index.js";
import type { Command, Options } from "./command.js";
import { COMMANDS } from "./commands/index.js";
import { describeFailure } from "./render.js";
import { Terminal } from "./terminal.js";

/** After Ctrl-C, for locks and half-made files to be cleared. */
const GRACE_MS = 3000;

/** Runs the command line, and gives the exit code. */
export async function main(args: readonly string[]): Promise<number> {
  // A reader that has seen enough, such as `head`, is no error.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  const interruption = abortOnSignals();
  let options: Options = { json: args.includes("--json") };
  try {
    const parsed = parse(args);
    if (!parsed) return 0;
    options = parsed.options;
    return await execute(parsed.command, options, interruption);
  } catch (error) {
    const exitCode = fail(error, options);
    return interruption.aborted ? 128 + Number(interruption.reason) : exitCode;
  }
}

async function execute(command: Command, options: Options, signal: AbortSignal): Promise<number> {
  const terminal = new Terminal(options);
  const { reporter } = terminal;
  const open = (): ReturnType<typeof openAccount> =>
    openAccount({ config: options.config, signal, reporter });
  const { json, lines, essential } = await command.run({ options, terminal, signal, reporter, open });
  if (options.json) terminal.print([JSON.stringify(json, null, 2)]);
  else if (!options.quiet || essential || json.ok === false) terminal.print(lines);
  return json.ok === false ? 2 : 0;
}

function fail(error: unknown, options: Options): number {
  const terminal = new Terminal(options);
  const explained = explain(error);
  const report: Report =
    error instanceof OperationError
      ? error.report
      : { format: 1, ok: false, changes: [], warnings: [], targets: [], error: explained };
  if (explained.code === "internal" && error instanceof Error) terminal.reporter.detail(error.stack ?? "");
  if (options.json) terminal.print([JSON.stringify(report, null, 2)]);
  const { problems, outcome } = describeFailure(report);
  for (const problem of problems) terminal.say(`${problem}${problems.length > 1 ? "\n" : ""}`, "red");
  if (report.targets.some(({ status }) => status !== "untouched")) terminal.say(outcome.join(" "));
  return error instanceof McptestError ? error.exitCode : 1;
}

/** Undefined where the parser has printed the help or the version. */
function parse(args: readonly string[]): { command: Command; options: Options } | undefined {
  const { version, description } = createRequire(import.meta.url)("../../package.json") as Record<
    string,
    string
  >;
  const collect = (value: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...value.split(",").map((part) => part.trim()),
  ];
  const parser = new Parser("mcptest")
    .description(description ?? "")
    .version(version ?? "")
    .option("--config <file>", "the config (default: the nearest mcptest.yaml)")
    .option("--only <targets>", "any of radicale,ocis,joplin,mail,server-config", collect)
    .option("--preset <name>", "a set of data to seed; repeatable", collect)
    .option("--date <YYYY-MM-DD>", "the day around which calendar items lie")
    .option("--dry-run", "print the plan and write nothing")
    .option("--json", "print the result as one JSON object")
    .addOption(new Option("--quiet", "print only warnings, errors and differences").conflicts("verbose"))
    .option("--verbose", "print every request and change")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();

  let parsed: { command: Command; options: Options } | undefined;
  for (const command of COMMANDS) {
    const subcommand = parser.command(command.name).description(command.summary);
    for (const [flag, meaning] of Object.entries(command.flags ?? {})) subcommand.option(flag, meaning);
    subcommand.action(() => {
      const { preset, ...options } = subcommand.optsWithGlobals<Options & { preset?: string[] }>();
      parsed = { command, options: { ...options, presets: preset } };
    });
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

/** The signal's reason is the number of the system's signal. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    // Once only, so that a second Ctrl-C ends the process at once.
    process.once(name, () => {
      const number = constants.signals[name];
      controller.abort(number);
      setTimeout(() => process.exit(128 + number), GRACE_MS).unref();
    });
  }
  return controller.signal;
}
