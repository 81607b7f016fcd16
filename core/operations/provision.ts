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

/** What seeding an empty account makes. */
export function everythingFor({ kinds, containers }: Member, manifest: Manifest): Change[] {
  return [
    ...manifest.containers(...containers).map(({ path }) => `${path}/`),
    ...manifest.ofKind(...kinds).map(({ path }) => path),
  ].map((item) => ({ action: "create", item }));
}
