import type { Project } from "../project.js";
import type { Report } from "../report.js";
import { Run, type RunOptions } from "../run.js";
import { selector, type Selection } from "../session.js";
import { knownWorkers } from "../worker-choice.js";

export type StopOptions = RunOptions & Selection;

/** Ends the processes that we started. Their data stays. */
export function stop(project: Project, options: StopOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    const isSelected = selector(project, options);
    const targets = (await project.targets()).filter(
      ({ name, app, server }) => isSelected(name) && (app ?? server),
    );
    run.expect(targets);
    const workers = await Promise.all(
      (await knownWorkers(project)).map((worker) => project.forWorker(worker).targets()),
    );
    const processes = [
      ...[...(await project.sandboxProcesses())].map(([folder, process]) => {
        return { name: project.targetNames.find((name) => folder.startsWith(name)) ?? folder, process };
      }),
      ...[...targets, ...workers.flat()].flatMap(({ name, app, sandbox }) =>
        app && !sandbox ? [{ name, process: app }] : [],
      ),
    ];
    const ending = processes
      .filter(({ name }) => isSelected(name))
      .map(async ({ name, process }) => {
        const pid = await process.pid();
        const changes = pid === undefined ? [] : [{ action: "delete", item: `process ${pid}` } as const];
        if (!run.dryRun) await process.stop(run);
        run.note(name, changes);
      });
    await Promise.all(ending);
    await run.finish(targets, () => Promise.resolve());
  });
}
