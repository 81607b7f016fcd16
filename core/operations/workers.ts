// The accounts of parallel workers. Each is a project of its own, which these operations take along.
import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { selector, type Selection } from "../engine/session.js";
import { assertWorkerNumber, knownWorkers } from "../engine/worker-choice.js";
import type { DestroyOptions } from "./destroy.js";
import { findWorkers } from "./find-workers.js";
import { eachPerson, peopleOf, recordedPeople, withPeople } from "./people.js";
import type { RecreateOptions } from "./recreate.js";
import { reset, type ResetOptions } from "./reset.js";
import { each, merge, untouched, withoutFixtures } from "./several.js";
import { verify, type VerifyOptions } from "./verify.js";

/** Workers' accounts, each with the targets to work on. */
type Workers = ReadonlyMap<Project, Selection["only"]>;

export async function recreateAll(project: Project, options: RecreateOptions): Promise<Report> {
  const { recreate } = await import("./recreate.js");
  const { destroy } = await import("./destroy.js");
  const count = project.config.worker === undefined ? (options.workers ?? project.config.workers) : undefined;
  let workers: Workers = count === undefined ? await recordedWorkers(project, options) : new Map();
  let surplus: Project[] = [];
  await Run.of(options, async () => {
    if (count !== undefined) {
      if (count !== 0) assertWorkerNumber(count);
      workers = new Map(Array.from({ length: count }, (_, at) => [project.forWorker(at + 1), options.only]));
      const extra = (await findWorkers(project, options)).filter(
        ({ config }) => (config.worker ?? 0) > count,
      );
      surplus = await withTheirPeople(extra, options);
    }
    for (const account of [project, ...workers.keys()])
      for (const person of await recordedPeople(account))
        if (!account.config.people.includes(person.config.person ?? "")) surplus.push(person);
  });
  const recreateOthers = async (checkOnly: boolean): Promise<Report[]> => {
    const terms = { ...options, adopt: undefined };
    const one = (account: Project, own: RecreateOptions): Promise<Report> =>
      recreate(account, own, checkOnly);
    return [
      ...(await eachPerson(project, terms, one)),
      ...(await eachWorker(workers, (worker, only) => withPeople(worker, { ...terms, only }, one))),
    ];
  };
  const removal = { ...options, confirm: undefined };

  // A problem with any worker or person has to stop the run before the main account is written.
  const checks = [
    ...(await recreateOthers(true)),
    ...(await each(surplus, (worker) => destroy(worker, { ...removal, dryRun: true, reporter: {} }))),
  ];
  merge(checks.map(onlyFailures));
  const main = await recreate(project, options);
  const rest = await recreateOthers(false);
  const removed = await each(surplus, (worker) => destroy(worker, removal), 1);
  return merge([main, ...rest, ...removed]);
}

export async function resetAll(project: Project, options: ResetOptions): Promise<Report> {
  const workers = await recordedWorkers(project, options);
  if (!options.dryRun) {
    // A refusal for a worker has to stop the run before any account is written.
    const look = { ...options, dryRun: true, deep: false, reporter: {} };
    const plans = await eachWorker(workers, (worker, only) => withPeople(worker, { ...look, only }, reset));
    merge(plans.filter(({ error }) => error?.code === "refused").map(untouched));
  }
  const main = await withPeople(project, options, reset);
  return merge([
    main,
    ...(await eachWorker(workers, (worker, only) => withPeople(worker, { ...options, only }, reset))),
  ]);
}

export async function verifyAll(project: Project, options: VerifyOptions): Promise<Report> {
  const workers = await recordedWorkers(project, options);
  const main = await withPeople(project, options, verify);
  return merge([
    main,
    ...(await eachWorker(workers, (worker, only) => withPeople(worker, { ...options, only }, verify))),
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
  let all: Project[] = [];
  await Run.of(options, async () => {
    all = await withTheirPeople([...(await findWorkers(project, options)), project], options);
  });
  if (all.length === 1) return destroy(project, options);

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

/** Each account after its people: those that the config names, and those that it once named. */
async function withTheirPeople(accounts: readonly Project[], selection: Selection): Promise<Project[]> {
  const all: Project[] = [];
  for (const account of accounts) {
    const people = [...(await recordedPeople(account)), ...(await peopleOf(account, selection)).keys()];
    all.push(...new Map(people.map((person) => [person.config.user, person])).values(), account);
  }
  return all;
}

function onlyFailures(plan: Report): Report {
  return { ...plan, changes: [], warnings: [], targets: plan.targets.filter(({ error }) => error) };
}
