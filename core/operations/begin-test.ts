import { McptestError } from "../support/errors.js";
import type { Lease } from "../support/lease.js";
import type { Manifest } from "../manifest/manifest.js";
import type { Project } from "../engine/project.js";
import { withPeople } from "./people.js";
import type { ProofScope } from "./proof.js";
import { OperationError, type Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { openSession, type Selection } from "../engine/session.js";
import { reset, type ResetOptions } from "./reset.js";
import { compareData } from "./verify.js";

export interface BeginTestOptions extends Omit<ResetOptions, "dryRun"> {
  /** A promise that the test writes nothing. It needs no proof, and the end of its turn holds it to that. */
  readonly readOnly?: boolean;
  /** By default "all". "running" is for a runner that starts servers within the turn, and proves those then. */
  readonly prove?: ProofScope;
}

const MOST_NAMED = 5;

/** Waits until the account is free. */
export async function waitForTurn({ state }: Project, options: RunOptions): Promise<Lease> {
  let lease!: Lease;
  await Run.of(options, async (run) => {
    await state.create();
    lease = await state.takeTurn(run);
  });
  return lease;
}

/** Makes the account and its people ready for a test, under a lease that the caller holds. */
export async function prepareTest(
  project: Project,
  options: ResetOptions,
  afterFailure: boolean,
): Promise<Report> {
  // What describes the backends goes with them, or a server under test would not know a new worker's account.
  const describing = options.only ? (await project.targets()).filter(({ last }) => last) : [];
  const only = options.only?.length ? [...options.only, ...describing.map(({ name }) => name)] : options.only;
  return withPeople(project, { ...options, only }, (account, own) =>
    reset(account, own, afterFailure).catch(async (error: unknown) => {
      if (!(error instanceof OperationError) || !(await mayCreate(account, own))) throw error;
      return (await import("./recreate.js")).recreate(account, own);
    }),
  );
}

/** Runs `work`, which plants items in these backends and takes them out again, under a lease that the caller holds. */
export async function planting(
  project: Project,
  manifest: Manifest,
  options: Required<Selection & Pick<RunOptions, "signal">>,
  work: () => Promise<void>,
): Promise<void> {
  // The guards of a reset show that the place is still ours.
  const { changes } = await compareData(project, manifest, options);
  try {
    await work();
  } finally {
    await Run.of(options, async (run) => {
      const { only } = options;
      const { members } = await openSession(project, run, { only, starting: false, provisioning: false });
      // What a test wrote before the proof has to stay in sight.
      for (const member of members.filter(({ name }) => !changes.some(({ target }) => target === name)))
        await (await member.provisioner()).excuseOwnWrites?.(manifest);
    });
  }
}

export function brokenPromise({ changes }: Report): McptestError {
  const named = changes
    .slice(0, MOST_NAMED)
    .map(({ target, action, item }) => `${action} ${item} in ${target}`);
  const more = changes.length > MOST_NAMED ? `, and ${changes.length - MOST_NAMED} more` : "";
  return new McptestError(
    "usage",
    `This test is marked read-only, but wrote to the account. A reset would ${named.join(", ")}${more}.`,
    "Take the mark off, or take the write out.",
  );
}

/** An account is made on demand only where no server of the user's is involved. */
async function mayCreate(project: Project, { only }: Selection): Promise<boolean> {
  if (project.hasExistingServer) return false;
  const records = await Promise.all(
    (await project.targets())
      .filter(({ name }) => only?.includes(name) ?? true)
      .map((target) => project.state.recordOf(target)),
  );
  return records.some(({ exists }) => !exists);
}
