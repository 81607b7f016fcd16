import { answersAt } from "../support/port.js";
import type { Project } from "../engine/project.js";
import { Run, type RunOptions } from "../engine/run.js";
import { openSession, type Member } from "../engine/session.js";
import { knownWorkers, MOST_WORKERS } from "../engine/worker-choice.js";

/**
 * The workers in our state, and after its loss those that a target still shows as ours, counting up from one.
 * @param only The targets to ask. By default all.
 */
export async function findWorkers(
  project: Project,
  { signal }: RunOptions,
  only?: readonly string[],
): Promise<Project[]> {
  if (project.config.worker !== undefined) return [];
  const found = new Set(await knownWorkers(project));
  for (let worker = 1; worker <= MOST_WORKERS; worker++) {
    if (found.has(worker)) continue;
    if (!(await isMarked(project.forWorker(worker), only, signal))) break;
    found.add(worker);
  }
  return [...found].sort((a, b) => a - b).map((worker) => project.forWorker(worker));
}

/** What cannot be looked at shows no mark. Any operation that needs it reports why. */
async function isMarked(worker: Project, only?: readonly string[], signal?: AbortSignal): Promise<boolean> {
  let marked = false;
  await Run.of({ dryRun: true, signal }, async (run) => {
    const { members } = await openSession(worker, run, { starting: false, provisioning: true });
    // Those with no other users first, since they are on this machine and need no administrator.
    for (const member of members.toSorted(
      (a, b) => Number(a.hasOtherUsers ?? 0) - Number(b.hasOtherUsers ?? 0),
    ))
      if (only?.includes(member.name) ?? true) marked ||= await hasOurAccount(member).catch(() => false);
  }).catch(() => undefined);
  signal?.throwIfAborted();
  return marked;
}

async function hasOurAccount(member: Member): Promise<boolean> {
  const isUp = await (member.hasOtherUsers ? answersAt(member.address) : member.server?.isUp());
  return isUp !== false && (await (await member.provisioner()).planRemoval()).changes.length > 0;
}
