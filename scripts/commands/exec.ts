import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { systemCode } from "../../core/support/errors.js";
import { ALLOW_LOAD, type Command } from "../command.js";
import { describe } from "../render.js";

const PASSED_ON = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR2"] as const;
/** A terminal sends these to the command itself, and a second one would cut its clean-up short. */
const FROM_KEYBOARD: readonly string[] = ["SIGINT", "SIGQUIT"];

export const exec: Command = {
  name: "exec",
  summary: "reset, then run a command with the variables of `env`, and give its exit code",
  operands: "<command...>",
  flags: { ...ALLOW_LOAD, "--deep": "read every item back in the reset" },
  async run({ open, options, operands, terminal, leaveSignals }) {
    const account = await open();
    if (options.dryRun) {
      const report = await account.reset(options);
      return { json: report, lines: describe(report, options, "") };
    }
    // The command may be the very one that starts a connector.
    const turn = await account.beginTest({ ...options, prove: "running" });
    for (const name of turn.unproven) {
      terminal.reporter.warn(
        `The connector "${name}" is not running, so it is not proved to reach the account. A test hook inside the command will prove it.`,
      );
    }
    let exitCode = 0;
    try {
      leaveSignals();
      exitCode = await runCommand(operands, turn.variables);
      return { exitCode };
    } catch (error) {
      const isMissing = systemCode(error) === "ENOENT";
      terminal.say(`${operands[0] ?? ""} ${isMissing ? "was not found" : "cannot be run"}.`, "red");
      // As a shell does.
      return { exitCode: isMissing ? 127 : 126 };
    } finally {
      await turn.end({ failed: exitCode !== 0 });
    }
  },
};

function runCommand(
  [program = "", ...args]: readonly string[],
  variables: NodeJS.ProcessEnv,
): Promise<number> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { stdio: "inherit", env: { ...process.env, ...variables } });
    for (const signal of PASSED_ON) {
      process.on(signal, () => {
        if (!(FROM_KEYBOARD.includes(signal) && (isatty(0) || isatty(2)))) child.kill(signal);
      });
    }
    child.once("error", reject);
    child.once("exit", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
  });
}
