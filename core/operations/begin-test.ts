import { randomUUID } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { unlessMissing } from "../errors.js";
import { writeAtomically } from "../files.js";
import type { Lease } from "../lease.js";
import type { Project } from "../project.js";
import { OperationError, type Report } from "../report.js";
import { Run, type RunOptions } from "../run.js";
import { reset, type ResetOptions } from "./reset.js";

export interface BeginTestOptions extends Omit<ResetOptions, "dryRun"> {
  /** A promise that the test writes nothing, which lets the next such test go without a reset. */
  readonly readOnly?: boolean;
}

const THIS_PROCESS = randomUUID();

/** Waits until the account is free. */
export async function waitForTurn({ state }: Project, options: RunOptions): Promise<Lease> {
  let lease!: Lease;
  await Run.of(options, async (run) => {
    await state.create();
    lease = await state.takeTurn(run);
  });
  return lease;
}

/** Makes the account ready for a test, under a lease that the caller holds. */
export async function prepareTest(
  project: Project,
  { readOnly, ...options }: BeginTestOptions,
): Promise<Report> {
  // It names the process whose read-only test was the last to have the account. Any other test removes it.
  const unwritten = project.state.pathOf("unwritten");
  const isUnwritten = (await unlessMissing(readFile(unwritten, "utf8"))) === THIS_PROCESS;
  if (readOnly && isUnwritten) return Run.of(options, () => Promise.resolve());
  await rm(unwritten, { force: true });

  const report = await reset(project, options).catch(async (error: unknown) => {
    if (!(error instanceof OperationError) || !(await mayCreate(project))) throw error;
    return (await import("./recreate.js")).recreate(project, options);
  });
  if (readOnly && !options.only) await writeAtomically(unwritten, THIS_PROCESS);
  return report;
}

/** An account is made on demand only where no server of the user's is involved. */
async function mayCreate(project: Project): Promise<boolean> {
  if (project.hasExistingServer) return false;
  const records = await Promise.all(
    (await project.targets()).map((target) => project.state.recordOf(target)),
  );
  return records.some(({ exists }) => !exists);
}
