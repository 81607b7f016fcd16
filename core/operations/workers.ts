// The accounts of parallel workers. Each is a project of its own, which these operations take along.
import { mapLimited } from "../support/concurrency.js";
import { combine } from "../engine/explain.js";
import type { Project } from "../engine/project.js";
import { OperationError, type Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { selector, type Selection } from "../engine/session.js";
import { assertWorkerNumber, knownWorkers } from "../engine/worker-choice.js";
import type { DestroyOptions } from "./destroy.js";
import { findWorkers } from "./find-workers.js";
import type { RecreateOptions } from "./recreate.js";
import { reset, type ResetOptions } from "./reset.js";
import { verify, type VerifyOptions } from "./verify.js";

/** Each starts a Joplin, which takes a core for two seconds. */
const AT_ONCE = 4;

/** Workers' accounts, each with the targets to work on. */
type Workers = ReadonlyMap<Project, Selection["only"]>;

export async function recreateAll(project: Project, options: RecreateOptions): Promise<Report> {
  const { recreate } = await import("./recreate.js");
  const { destroy } = await import("./destroy.js");
  const count = project.config.worker === undefined ? (options.workers ?? project.config.workers) : undefined;
  let workers: Workers = count === undefined ? await recordedWorkers(project, options) : new Map();
  let surplus: Project[] = [];
  await Run.of(options, async () => {
    if (count === undefined) return;
    if (count !== 0) assertWorkerNumber(count);
    workers = new Map(Array.from({ length: count }, (_, at) => [project.forWorker(at + 1), options.only]));
    surplus = (await findWorkers(project, options)).filter(({ config }) => (config.worker ?? 0) > count);
  });
  const recreateWorkers = (checkOnly: boolean): Promise<Report[]> =>
    eachWorker(workers, (worker, only) =>
      recreate(worker, { ...options, only, adopt: undefined }, checkOnly),
    );
  const removal = { ...options, confirm: undefined };

  // A problem with any worker has to stop the run before the main account is written.
  const checks = [
    ...(await recreateWorkers(true)),
    ...(await each(surplus, (worker) => destroy(worker, { ...removal, dryRun: true, reporter: {} }))),
  ];
  merge(checks.map(onlyFailures));
  const main = await recreate(project, options);
  const rest = await recreateWorkers(false);
  const removed = await each(surplus, (worker) => destroy(worker, removal), 1);
  return merge([main, ...rest, ...removed]);
}

export async function resetAll(project: Project, options: ResetOptions): Promise<Report> {
  const workers = await recordedWorkers(project, options);
  if (!options.dryRun) {
    // A refusal for a worker has to stop the run before any account is written.
    const look = { ...options, dryRun: true, deep: false, reporter: {} };
    const plans = await eachWorker(workers, (worker, only) => reset(worker, { ...look, only }));
    merge(plans.filter(({ error }) => error?.code === "refused").map(untouched));
  }
  const main = await reset(project, options);
  return merge([main, ...(await eachWorker(workers, (worker, only) => reset(worker, { ...options, only })))]);
}

export async function verifyAll(project: Project, options: VerifyOptions): Promise<Report> {
  const workers = await recordedWorkers(project, options);
  const main = await verify(project, options);
  return merge([
    main,
    ...(await eachWorker(workers, (worker, only) => verify(worker, { ...options, only }))),
  ]);
}

/** Each with the selected targets on which it has an account, since it may have been set up for some only. */
async function recordedWorkers(project: Project, options: Selection & RunOptions): Promise<Workers> {
  const { config, state } = project;
  const workers = new Map<Project, string[]>();
  // A test's turn, and an object with data of its own, are about one account alone.
  if (state.isInTurn || config.fixtures !== config.output) return workers;
  await Run.of(options, async () => {
    const isSelected = selector(project, options);
    for (const worker of (await knownWorkers(project)).map((number) => project.forWorker(number))) {
      const only = [];
      for (const target of await worker.targets())
        if (isSelected(target.name) && (await worker.state.recordOf(target)).exists) only.push(target.name);
      if (only.length > 0) workers.set(worker, only);
    }
  });
  return workers;
}

async function eachWorker(
  workers: Workers,
  operation: (worker: Project, only: Selection["only"]) => Promise<Report>,
): Promise<Report[]> {
  const reports = await each([...workers.keys()], (worker) => operation(worker, workers.get(worker)));
  return reports.map(withoutFixtures);
}

export async function destroyAll(project: Project, options: DestroyOptions): Promise<Report> {
  const { assertConfirmed, destroy } = await import("./destroy.js");
  let workers: Project[] = [];
  await Run.of(options, async () => {
    workers = await findWorkers(project, options);
  });
  if (workers.length === 0) return destroy(project, options);

  const all = [...workers, project];
  if (options.dryRun) return merge(await each(all, (one) => destroy(one, options)));
  const plans = await each(all, (one) => destroy(one, { ...options, dryRun: true, reporter: {} }));
  merge(plans.map(untouched));
  // Asked once. A stopped sandbox server shows in no preview, so the first to ask may be a removal itself.
  let answer: Promise<boolean> | undefined;
  const { confirm: ask } = options;
  const once: DestroyOptions = { ...options, confirm: ask && ((changes) => (answer ??= ask(changes))) };
  await Run.of(options, () => assertConfirmed(once, merge(plans).changes));
  // One after the other, since each stops the sandbox servers that it had to start.
  return merge(await each(all, (one) => destroy(one, once), 1));
}

function onlyFailures(plan: Report): Report {
  return { ...plan, changes: [], warnings: [], targets: plan.targets.filter(({ error }) => error) };
}

/** What a preview has planned is not done. */
function untouched(plan: Report): Report {
  const targets = plan.targets.map((one) => (one.error ? one : { ...one, status: "untouched" as const }));
  return { ...plan, changes: [], targets };
}

/** The main account's report has them already. */
function withoutFixtures(plan: Report): Report {
  return { ...plan, changes: plan.changes.filter(({ target }) => target !== "output") };
}

/** One that fails does not stop the others. Each report is labelled with its worker. */
function each(
  projects: readonly Project[],
  operation: (project: Project) => Promise<Report>,
  atOnce = AT_ONCE,
): Promise<Report[]> {
  return mapLimited(projects, atOnce, async (project) => {
    const report = await operation(project).catch((error: unknown) => {
      if (error instanceof OperationError) return error.report;
      throw error;
    });
    const { worker } = project.config;
    if (worker === undefined) return report;
    const label = <T>(entry: T): T => ({ ...entry, worker });
    return { ...report, changes: report.changes.map(label), targets: report.targets.map(label) };
  });
}

/** Throws if any has failed. */
function merge(reports: readonly Report[]): Report {
  const errors = reports.flatMap(({ error }) => error ?? []);
  const report: Report = {
    format: 1,
    ok: reports.every(({ ok }) => ok),
    changes: reports.flatMap(({ changes }) => changes),
    warnings: [...new Set(reports.flatMap(({ warnings }) => warnings))],
    targets: reports.flatMap(({ targets }) => targets),
  };
  if (errors.length > 0) throw new OperationError({ ...report, error: combine(errors) });
  return report;
}
