// `npm test` runs this before vitest: here a download counts against no test's time limit, and we can ask.
import { createInterface } from "node:readline/promises";
import { McptestError } from "../../core/support/errors.js";
import { isCi } from "../../core/support/variables.js";
import { planSetup, type Program } from "../../sandbox/programs/index.js";
import { SLOW_TEST_PROGRAMS, TEST_PROGRAMS, TEST_SETUP } from "../support/tools.js";

async function confirm(commandLine: string): Promise<boolean> {
  if (!process.stdin.isTTY) return isCi();
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await terminal.question(`Run \`${commandLine}\`? [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

try {
  const programs = [TEST_PROGRAMS, process.argv.includes("slow") ? SLOW_TEST_PROGRAMS : {}].flatMap(
    Object.values<Program>,
  );
  const plan = await planSetup(programs, { ...TEST_SETUP, confirm });
  await plan.apply();
} catch (error) {
  if (!(error instanceof McptestError)) throw error;
  console.error(`${error.message}\n${error.hint}`);
  process.exitCode = error.exitCode;
}
