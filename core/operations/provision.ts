import { McptestError } from "../support/errors.js";
import type { Fixtures } from "../engine/fixtures/fixtures.js";
import type { Manifest } from "../manifest/manifest.js";
import type { Change } from "../engine/plan.js";
import type { Run } from "../engine/run.js";
import type { Member } from "../engine/session.js";

/** Sets the login up, records it as ours, and starts the program that serves it. False if it was right. */
export async function provisionAccount(member: Member, run: Run): Promise<boolean> {
  const { app, record } = member;
  if (!run.dryRun && app && (member.handOver || !(await app.isUp()))) await app.install(run);
  const plan = await (await member.provisioner()).planAccount();
  // The app reads its settings only when it starts, and writes them back as it runs.
  if (!run.dryRun && plan.changes.length > 0) await app?.stop(run);
  await run.carryOut(member.name, plan);
  if (!run.dryRun) {
    await record.record(record.evidence);
    await app?.start(run);
  }
  return plan.changes.length > 0;
}

/** A dry run's data plan. It cannot always look, since that may take the very changes which it leaves out. */
export async function previewData(
  member: Member,
  run: Run,
  fixtures: Fixtures,
  manifest: Manifest,
  deep = false,
): Promise<void> {
  const unknown = (reason: string): void =>
    run.reporter.warn(`${member.label} ${reason}, so its data was not compared.`);
  if ((await (member.server ?? member.app)?.isUp()) === false) {
    unknown("is not running");
    return;
  }
  try {
    const changes = await planPreview(member, manifest, fixtures.isPreview, deep);
    run.note(member.name, changes);
    if (changes.length > 0 && manifest.ofKind(...member.kinds).some(({ sha256 }) => sha256 === ""))
      run.reporter.warn(
        "Items with audio or video cannot be compared without ffmpeg, and are listed as updates.",
      );
  } catch (error) {
    if (!(error instanceof McptestError) || error.code !== "login") throw error;
    unknown("does not accept the login yet");
  }
}

/** @param isPreview Whether some fixtures are not generated yet. Reading items back would need them. */
export async function planPreview(
  member: Member,
  manifest: Manifest,
  isPreview: boolean,
  deep = false,
): Promise<readonly Change[]> {
  return (await (await member.provisioner()).planData(manifest, deep && !isPreview)).changes;
}

/** What seeding an empty account makes. */
export function everythingFor({ kinds, containers }: Member, manifest: Manifest): Change[] {
  return [
    ...manifest.containers(...containers).map(({ path }) => `${path}/`),
    ...manifest.ofKind(...kinds).map(({ path }) => path),
  ].map((item) => ({ action: "create", item }));
}
