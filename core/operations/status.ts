import { answersAt } from "../support/port.js";
import type { Project } from "../engine/project.js";
import type { Report, TargetReport } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { selector, type Selection } from "../engine/session.js";
import type { Target } from "../engine/target.js";
import { findWorkers } from "./find-workers.js";
import { PROXY, PROXY_LABEL } from "./proxy.js";

export interface TargetStatus extends Pick<TargetReport, "name" | "label" | "worker" | "person"> {
  /** Null for a sandbox server that has never run, and so has no port. */
  readonly address: string | null;
  readonly sandbox: boolean;
  /** Whether our state records the account as ours. */
  readonly provisioned: boolean;
  /** Null for a target that is a file or a folder. */
  readonly running: boolean | null;
  /** Only for a process that we started. */
  readonly pid: number | null;
}

export interface Status extends Omit<Report, "targets"> {
  readonly user: string;
  readonly targets: readonly TargetStatus[];
}

export type StatusOptions = Selection & Omit<RunOptions, "dryRun">;

export async function status(project: Project, options: StatusOptions): Promise<Status> {
  let targets: TargetStatus[] = [];
  const report = await Run.of(options, async () => {
    const isSelected = selector(project, options);
    const accounts = [project, ...(await findWorkers(project, options))];
    const all = accounts.flatMap((one) => [one, ...one.config.people.map((name) => one.forPerson(name))]);
    const statuses = all.map(async (one) => {
      const selected = (await one.targets()).filter(({ name }) => isSelected(name));
      const hasProxy = one.config.faults && one.config.person === undefined && !options.only;
      return Promise.all([
        ...selected.flatMap((target) =>
          [target, ...(target.parts ?? [])].map((part) => statusOf(one, target, part)),
        ),
        ...(hasProxy ? [proxyStatusOf(one)] : []),
      ]);
    });
    targets = (await Promise.all(statuses)).flat();
  });
  return { ...report, user: project.config.user, targets };
}

async function proxyStatusOf(project: Project): Promise<TargetStatus> {
  const pid = (await (await project.proxy()).pid()) ?? null;
  const provisioned = await project.state.hasRecords();
  const names = { name: PROXY, label: PROXY_LABEL, worker: project.config.worker };
  return { ...names, address: null, sandbox: true, provisioned, running: pid !== null, pid };
}

async function statusOf(
  { state, config: { worker, person } }: Project,
  target: Target,
  part: NonNullable<Target["parts"]>[number],
): Promise<TargetStatus> {
  const { name, label, address } = part;
  const sandbox = part !== target || target.sandbox;
  const url = /^\w+:\/\//.test(address) ? new URL(address) : undefined;
  const pid = (url && (await (part.server ?? part.app)?.pid())) ?? null;
  return {
    name,
    label,
    worker,
    person,
    address: url?.port === "0" ? null : address,
    sandbox,
    provisioned: (await state.recordOf(target)).exists,
    running: !url ? null : sandbox ? pid !== null : await answersAt(address),
    pid,
  };
}
