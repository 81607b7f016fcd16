import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { selector, type Selection } from "../engine/session.js";
import { findWorkers } from "./find-workers.js";
import { PROXY } from "./proxy.js";

export type StopOptions = RunOptions & Selection;

/** Ends the processes that we started. Their data stays. A test that is running finishes first. */
export function stop(project: Project, options: StopOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    const ending = (): Promise<void> => endProcesses(project, run, options);
    await (run.dryRun ? ending() : project.state.withAllLeases(run, ending));
  });
}

async function endProcesses(project: Project, run: Run, options: StopOptions): Promise<void> {
  const isSelected = selector(project, options);
  const targets = (await project.targets()).filter(
    ({ name, app, server }) => isSelected(name) && (app ?? server),
  );
  run.expect(targets);
  const withApps = targets.filter(({ app }) => app).map(({ name }) => name);
  const all = [project, ...(await findWorkers(project, options, withApps))];
  const processes = new Map(
    (await Promise.all(all.map((one) => one.processes()))).flatMap((found) => [...found]),
  );
  const labels = new Map((await Promise.all(all.map(labelsByPid))).flat());
  const ending = [...processes]
    .map(([key, process]) => ({
      name: [...project.targetNames, PROXY].find((name) => `${key}-`.startsWith(`${name}-`)) ?? key,
      process,
    }))
    .filter(({ name }) => isSelected(name))
    .map(async ({ name, process }) => {
      const pid = await process.pid();
      const label = labels.get(pid);
      const item = label ? `${label}, process ${pid}` : `process ${pid}`;
      const changes = pid === undefined ? [] : [{ action: "delete", item } as const];
      if (!run.dryRun) await process.stop(run);
      run.note(name, changes);
    });
  await Promise.all(ending);
  await run.finish(targets, () => Promise.resolve());
}

/** For the targets that have more than one server. */
async function labelsByPid(project: Project): Promise<[number | undefined, string][]> {
  const parts = (await project.targets()).flatMap(({ parts = [] }) => parts);
  return Promise.all(parts.map(async ({ label, server, app }) => [await (server ?? app)?.pid(), label]));
}
