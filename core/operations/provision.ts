import { McptestError } from "../errors.js";
import type { Manifest } from "../manifest.js";
import type { Change } from "../plan.js";
import type { Run } from "../run.js";
import type { Member } from "../session.js";

/** Sets the login up, records it as ours, and starts the program that serves it. */
export async function provisionAccount(member: Member, run: Run): Promise<void> {
  const { app, record } = member;
  if (!run.dryRun && app && (member.handOver || !(await app.isUp()))) await app.install(run);
  const plan = await (await member.provisioner()).planAccount();
  // The app reads its settings only when it starts, and writes them back as it runs.
  if (!run.dryRun && plan.changes.length > 0) await app?.stop(run);
  await run.carryOut(member.name, plan);
  if (run.dryRun) return;
  await record.record(record.evidence);
  await app?.start(run);
}

/** A dry run's data plan. It cannot always look, since that may take the very changes which it leaves out. */
export async function previewData(
  member: Member,
  run: Run,
  manifest: Manifest,
  isPreview: boolean,
): Promise<void> {
  const unknown = (reason: string): void =>
    run.reporter.warn(`${member.label} ${reason}, so its data was not compared.`);
  if ((await (member.server ?? member.app)?.isUp()) === false) {
    unknown("is not running");
    return;
  }
  try {
    const { changes } = await (await member.provisioner()).planData(manifest, false);
    run.note(member.name, changes);
    if (isPreview && changes.length > 0) {
      run.reporter.warn(
        "Items whose fixtures are not generated yet cannot be compared, and are listed as updates.",
      );
    }
  } catch (error) {
    if (!(error instanceof McptestError) || error.code !== "login") throw error;
    unknown("does not accept the login yet");
  }
}

/** What seeding an empty account makes. */
export function everythingFor({ kinds, containers }: Member, manifest: Manifest): Change[] {
  return [
    ...manifest.containers(...containers).map(({ path }) => `${path}/`),
    ...manifest.ofKind(...kinds).map(({ path }) => path),
  ].map((item) => ({ action: "create", item }));
}
