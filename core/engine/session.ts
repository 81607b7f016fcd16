import { newSecret } from "./credentials.js";
import { McptestError } from "../support/errors.js";
import { refuseOverlap } from "./overlap.js";
import type { Project } from "./project.js";
import type { Context, Provisioner, Secrets } from "./provisioner.js";
import type { Run } from "./run.js";
import type { AccountRecord } from "./state.js";
import type { Target } from "./target.js";

export interface Selection {
  /** The names of the targets to work on. By default all that are turned on. */
  readonly only?: readonly string[];
}

/** A target within one run. */
export interface Member extends Target {
  readonly record: AccountRecord;
  provisioner(): Promise<Provisioner>;
}

export interface Session {
  readonly members: readonly Member[];
  readonly secrets: Secrets;
}

export interface SessionOptions extends Selection {
  /** Whether sandbox servers may be started. */
  readonly starting: boolean;
  /** Whether secrets that we lack may be recovered or made. */
  readonly provisioning: boolean;
  readonly adopting?: boolean;
  readonly recreating?: boolean;
  readonly afterFailure?: boolean;
  /** Whether `only` may name nothing but targets that are turned off. */
  readonly mayBeEmpty?: boolean;
}

export function selector(project: Project, { only }: Selection): (name: string) => boolean {
  const unknown = only?.length === 0 ? "" : only?.find((name) => !project.targetNames.includes(name));
  if (unknown === undefined) return (name) => only?.includes(name) ?? true;
  throw new McptestError(
    "usage",
    only?.length
      ? `"${unknown}" is not a target.`
      : "`only` is an empty list, so there is nothing to work on.",
    `The targets are ${project.targetNames.join(", ")}.`,
  );
}

/** Runs `work` while no other run works on the account. A dry run writes nothing, so not a lock either. */
export async function withAccount(project: Project, run: Run, work: () => Promise<void>): Promise<void> {
  await refuseOverlap(project.config.places);
  if (run.dryRun) {
    await project.state.exists();
    return work();
  }
  await project.state.create();
  await project.state.withLease(run, work);
}

export async function openSession(project: Project, run: Run, options: SessionOptions): Promise<Session> {
  const { user, timeoutMs } = project.config;
  const { adopting = false } = options;
  const { signal, reporter, dryRun } = run;
  const isSelected = selector(project, options);
  const targets = await project.targets(
    options.starting ? { signal, reporter, dryRun, includes: isSelected } : undefined,
  );
  const selected = targets.filter(({ name }) => isSelected(name));
  run.expect(selected);
  const off = options.only?.filter((name) => !selected.some((target) => target.name === name)) ?? [];
  const turnedOff = `The config turns off ${off.join(", ")}`;
  if (off.length > 0 && selected.length === 0 && !options.mayBeEmpty)
    throw new McptestError(
      "usage",
      `${turnedOff}, so there is nothing to work on.`,
      "Name a target that is on.",
    );
  if (off.length > 0 && project.config.person === undefined) run.reporter.warn(`${turnedOff}.`);

  const stored = (await project.credentials.load()) ?? {};
  const secrets = options.provisioning
    ? await completeSecrets(project, targets, stored, adopting, isSelected)
    : stored;
  run.hide(Object.values(secrets));

  const contextOf = (target: Target, record: AccountRecord): Context => ({
    user,
    secret: secrets[target.name] ?? "",
    secrets,
    memory: record,
    recorded: record.exists,
    adopting,
    recreating: options.recreating,
    afterFailure: options.afterFailure,
    hide: (found) => run.hide(found),
    timeoutMs,
    signal,
    reporter,
  });
  for (const target of targets) {
    if (!target.guard || isSelected(target.name)) continue;
    await target.guard(contextOf(target, await project.state.recordOf(target)), options.provisioning);
  }
  const members = selected.map(async (target): Promise<Member> => {
    const record = await project.state.recordOf(target);
    let opened: Promise<Provisioner> | undefined;
    return { ...target, record, provisioner: () => (opened ??= target.open(contextOf(target, record))) };
  });
  return { members: await Promise.all(members), secrets };
}

/** Programs that are running have the secrets that the targets hold, so those come before new ones. */
async function completeSecrets(
  project: Project,
  targets: readonly Target[],
  stored: Secrets,
  adopting: boolean,
  isSelected: (name: string) => boolean,
): Promise<Secrets> {
  const names = project.targetNames;
  if (!adopting && names.every((name) => name in stored)) return stored;
  // A file that cannot be read is reported when its target is inspected, together with all other problems.
  const found = await Promise.all(
    targets.map(async (target) => target.recoverSecrets?.(adopting).catch(() => ({}))),
  );
  const recovered = Object.assign({}, ...found) as Secrets;
  const pick = (name: string): string | undefined =>
    adopting && isSelected(name) ? (recovered[name] ?? stored[name]) : (stored[name] ?? recovered[name]);
  return Object.fromEntries(names.map((name) => [name, pick(name) ?? newSecret()]));
}

/** Only `recreate` finds out whose an account is. All else trusts the record that it leaves. */
export function assertRecorded(
  project: Project,
  { secrets }: Pick<Session, "secrets">,
  member: Omit<Member, "provisioner">,
): void {
  if (member.record.exists && member.name in secrets) return;
  const lacking = member.record.exists
    ? `${project.credentials.path} has no secret for`
    : "Our state has no record of";
  throw new McptestError(
    "refused",
    `${lacking} the account "${project.config.user}" in ${member.label}${member.sandbox ? "" : ` (${member.address})`}.`,
    `Run \`mcptest recreate${project.config.worker === undefined ? "" : " --workers N"}\` first.`,
  );
}

export function notRunning({ label, address, handOver }: Member): McptestError {
  const hint = handOver ? `Start it: ${handOver}` : "`mcptest reset` starts it.";
  return new McptestError("unreachable", `${label} does not run at ${address}.`, hint);
}
