import { McptestError } from "../support/errors.js";
import type { Project } from "./project.js";

export const MOST_WORKERS = 64;

export function assertWorkerNumber(worker: number): void {
  if (Number.isInteger(worker) && worker >= 1 && worker <= MOST_WORKERS) return;
  throw new McptestError(
    "usage",
    `There is no worker number ${worker}.`,
    `Workers count from 1 to ${MOST_WORKERS}.`,
  );
}

/** The workers of which our state has a record, in order. A worker has none of its own. */
export async function knownWorkers({ config, state }: Project): Promise<number[]> {
  if (config.worker !== undefined) return [];
  const prefix = `${config.user}-w`;
  return (await state.recordedUsers())
    .filter((user) => user.startsWith(prefix) && /^[1-9]\d*$/.test(user.slice(prefix.length)))
    .map((user) => Number(user.slice(prefix.length)))
    .sort((a, b) => a - b);
}

/**
 * The worker account that a test runner's worker uses, or undefined for the main one. Where there are
 * fewer accounts than workers, some share one and take turns.
 */
export async function chooseWorker(project: Project, worker: number): Promise<number | undefined> {
  if (!Number.isInteger(worker) || worker < 1) assertWorkerNumber(worker);
  const { workers = MOST_WORKERS } = project.config;
  // On an existing server only `recreate --workers` makes accounts, since that takes an admin's rights.
  const available = project.hasExistingServer
    ? (await knownWorkers(project)).slice(0, workers)
    : Array.from({ length: workers }, (_, index) => index + 1);
  return available[(worker - 1) % available.length];
}
