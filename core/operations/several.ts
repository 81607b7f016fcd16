// One operation on several accounts, with one report.
import { mapLimited } from "../support/concurrency.js";
import { combine } from "../engine/explain.js";
import type { Project } from "../engine/project.js";
import { OperationError, type Report } from "../engine/report.js";

/** Each worker starts a Joplin, which takes a core for two seconds. */
const AT_ONCE = 4;

/** What a preview has planned is not done. */
export function untouched(plan: Report): Report {
  const targets = plan.targets.map((one) => (one.error ? one : { ...one, status: "untouched" as const }));
  return { ...plan, changes: [], targets };
}

/** The main account's report has them already. */
export function withoutFixtures(plan: Report): Report {
  return { ...plan, changes: plan.changes.filter(({ target }) => target !== "output") };
}

/** One that fails does not stop the others. Each report is labelled with its worker and its person. */
export function each(
  projects: readonly Project[],
  operation: (project: Project) => Promise<Report>,
  atOnce = AT_ONCE,
): Promise<Report[]> {
  return mapLimited(projects, atOnce, async (project) => {
    const report = await operation(project).catch((error: unknown) => {
      if (error instanceof OperationError) return error.report;
      throw error;
    });
    const { worker, person } = project.config;
    const label = <T>(entry: T): T => ({ ...entry, ...(worker && { worker }), ...(person && { person }) });
    return { ...report, changes: report.changes.map(label), targets: report.targets.map(label) };
  });
}

/** Throws if any has failed. */
export function merge(reports: readonly Report[]): Report {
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
