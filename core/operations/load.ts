// A bulk write blocks the other users of a server, for minutes in Radicale.
import { McptestError } from "../support/errors.js";
import type { Fixtures } from "../engine/fixtures/fixtures.js";
import { excerptOf } from "../manifest/excerpt.js";
import type { Manifest } from "../manifest/manifest.js";
import { MOST_WRITES, type Plan } from "../engine/plan.js";
import type { Run } from "../engine/run.js";
import type { Member } from "../engine/session.js";
import { everythingFor } from "./provision.js";

export interface LoadOptions {
  /** Allow a bulk write on a server outside the sandbox. */
  readonly allowLoad?: boolean;
}

/**
 * For a run that may have to seed everything. It records what stands against that, before the first write.
 * Gives a preview of the manifest, unless the fixtures cannot be planned.
 */
export async function checkSeeding(
  members: readonly Member[],
  fixtures: Fixtures,
  run: Run,
  { allowLoad }: LoadOptions,
): Promise<Manifest | undefined> {
  const plan = await fixtures.check().catch((error: unknown) => run.fail(error));
  const preview = plan ? excerptOf(plan.preview, fixtures.items) : undefined;
  const shared = members.filter(({ hasOtherUsers }) => hasOtherUsers);
  if (!preview || allowLoad || run.dryRun) return preview;
  await run.check(shared, (member) => {
    const { length } = everythingFor(member, preview);
    if ((preview.presets.includes("large") && !fixtures.items) || length > MOST_WRITES)
      throw refusal(member, length);
  });
  return preview;
}

export function assertMayApply(member: Member, { changes }: Plan, { allowLoad }: LoadOptions): void {
  if (member.hasOtherUsers && !allowLoad && changes.length > MOST_WRITES)
    throw refusal(member, changes.length);
}

function refusal({ label, address }: Member, items: number): McptestError {
  return new McptestError(
    "refused",
    `${label} at ${address} is not a sandbox, and a bulk write of up to ${items} items can block its other users.`,
    "Add --allow-load at a time when nobody else needs the server.",
  );
}
