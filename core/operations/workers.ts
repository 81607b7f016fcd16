// The accounts of parallel workers. Each is a project of its own, which these operations take along.
import { mapLimited } from "../concurrency.js";
import { combine } from "../explain.js";
import type { Project } from "../project.js";
import { OperationError, type Report } from "../report.js";
import { Run } from "../run.js";
import { assertWorkerNumber, knownWorkers } from "../worker-choice.js";
import { assertConfirmed, destroy, type DestroyOptions } from "./destroy.js";
import { recreate, type RecreateOptions } from "./recreate.js";
import { verify, type VerifyOptions } from "./verify.js";

/** Each starts a Joplin, which takes a core for two seconds. */
const AT_ONCE = 4;

export async function recreateAll(project: Project, options: RecreateOptions): Promise<Report> {
  const count = project.config.worker === undefined ? (options.workers ?? project.config.workers ?? 0) : 0;
  if (count === 0) return recreate(project, options);
  assertWorkerNumber(count);
  const workers = Array.from({ length: count }, (_, index) => project.forWorker(index + 1));
  const forWorkers = { ...options, adopt: undefined };

  // A foreign worker's name has to stop the run before the main account is written.
  merge((await each(workers, (worker) => recreate(worker, forWorkers, true))).map(onlyFailures));
  const main = await recreate(project, options);
  const rest = await each(workers, (worker) => recreate(worker, forWorkers));
  return merge([main, ...rest.map(withoutFixtures)]);
}

function onlyFailures(plan: Report): Report {
  return { ...plan, changes: [], warnings: [], targets: plan.targets.filter(({ error }) => error) };
}

/** The main account's plan has them already. */
function withoutFixtures(plan: Report): Report {
  return { ...plan, changes: plan.changes.filter(({ target }) => target !== "output") };
}

export async function verifyAll(project: Project, options: VerifyOptions): Promise<Report> {
  return verify(project, options);
}

export async function destroyAll(project: Project, options: DestroyOptions): Promise<Report> {
  const preview = (one: Project): Promise<Report> => destroy(one, { ...options, dryRun: true, reporter: {} });
  const workers = await findWorkers(project, preview);
  if (workers.length === 0) return destroy(project, options);

  const all = [...workers, project];
  const plan = merge(await each(all, preview));
  if (options.dryRun) return plan;
  // Asked once. A stopped sandbox server shows in no preview, so the first to ask may be a removal itself.
  let answer: Promise<boolean> | undefined;
  const { confirm: ask } = options;
  const once: DestroyOptions = { ...options, confirm: ask && ((changes) => (answer ??= ask(changes))) };
  await Run.of(options, () => assertConfirmed(once, plan.changes));
  // One after the other, since each stops the sandbox servers that it had to start.
  return merge(await each(all, (one) => destroy(one, once), 1));
}

/** Those in our state, and after its loss those that the targets still show as ours, counting from one. */
async function findWorkers(
  project: Project,
  preview: (worker: Project) => Promise<Report>,
): Promise<Project[]> {
  if (project.config.worker !== undefined) return [];
  const found = new Set(await knownWorkers(project));
  for (let worker = 1; ; worker++) {
    if (found.has(worker)) continue;
    const plan = await preview(project.forWorker(worker)).catch(() => undefined);
    if (!plan?.changes.length) return [...found].map((number) => project.forWorker(number));
    found.add(worker);
  }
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
    ok: errors.length === 0,
    changes: reports.flatMap(({ changes }) => changes),
    warnings: [...new Set(reports.flatMap(({ warnings }) => warnings))],
    targets: reports.flatMap(({ targets }) => targets),
  };
  if (errors.length > 0) throw new OperationError({ ...report, error: combine(errors) });
  return report;
}
