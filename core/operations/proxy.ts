import type { Project } from "../engine/project.js";
import type { Run } from "../engine/run.js";

/** Its name in reports, and the start of its folder's. */
export const PROXY = "faults";
export const PROXY_LABEL = "Fault proxy";

/** Before the repair, so that no write which a fault has held back lands after it. */
export async function clearProxy(project: Project, { dryRun }: Run): Promise<void> {
  if (project.config.faults && !dryRun) await (await project.proxy()).reset();
}

export async function startProxy(project: Project, run: Run): Promise<void> {
  const { faults, person } = project.config;
  if (faults && person === undefined && !run.dryRun) await (await project.proxy()).start(run);
}

export async function removeProxy(project: Project, { dryRun }: Run): Promise<void> {
  if (project.config.person === undefined && !dryRun) await (await project.proxy()).remove();
}
