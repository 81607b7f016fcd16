import { constants } from "node:os";
import { explain } from "../core/engine/explain.js";
import { McptestError, OperationError, openAccount, type Report } from "../index.js";
import type { Options } from "./command.js";
import { parse, type Parsed } from "./parse.js";
import { describeFailure } from "./render.js";
import { Terminal } from "./terminal.js";

/** After Ctrl-C, for locks and half-made files to be cleared. */
const GRACE_MS = 3000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs the command line, and gives the exit code. */
export async function main(args: readonly string[]): Promise<number> {
  // A reader that has seen enough, such as `head`, is no error.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  const interruption = abortOnSignals();
  const ours = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  let options: Options = { json: ours.includes("--json") };
  try {
    const parsed = parse(args);
    if (!parsed) return 0;
    options = parsed.options;
    return await execute(parsed, interruption);
  } catch (error) {
    const exitCode = fail(error, options);
    return interruption.aborted ? 128 + Number(interruption.reason) : exitCode;
  }
}

async function execute({ command, options, operands }: Parsed, signal: AbortSignal): Promise<number> {
  const terminal = new Terminal(options);
  const { reporter } = terminal;
  const open = (): ReturnType<typeof openAccount> =>
    openAccount({ config: options.config, signal, reporter });
  const outcome = await command.run({ options, operands, terminal, signal, reporter, open, leaveSignals });
  if ("exitCode" in outcome) return outcome.exitCode;
  const { json, lines, essential } = outcome;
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

/** The signal's reason is the number of the system's signal. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of SIGNALS) {
    // Once only, so that a second Ctrl-C ends the process at once.
    process.once(name, () => {
      const number = constants.signals[name];
      controller.abort(number);
      setTimeout(() => process.exit(128 + number), GRACE_MS).unref();
    });
  }
  return controller.signal;
}

function leaveSignals(): void {
  for (const name of SIGNALS) process.removeAllListeners(name);
}
