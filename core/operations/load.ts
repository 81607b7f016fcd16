// A bulk write blocks the other users of a server, for minutes in Radicale.
import { McptestError } from "../errors.js";
import type { Manifest } from "../manifest.js";
import type { Plan } from "../plan.js";
import type { Member } from "../session.js";
import { everythingFor } from "./provision.js";

export interface LoadOptions {
  /** Allow a bulk write on a server outside the sandbox. */
  readonly allowLoad?: boolean;
}

const MOST_WRITES = 500;

/** For a run that may have to seed all of the manifest, before its first write. */
export function assertMaySeed(member: Member, manifest: Manifest, { allowLoad }: LoadOptions): void {
  if (allowLoad || !member.hasOtherUsers) return;
  const { length } = everythingFor(member, manifest);
  if (manifest.presets.includes("large") || length > MOST_WRITES) throw refusal(member, length);
}

export function assertMayApply(member: Member, { changes }: Plan, { allowLoad }: LoadOptions): void {
  if (allowLoad || !member.hasOtherUsers) return;
  const { length } = changes.filter(({ action }) => action !== "delete");
  if (length > MOST_WRITES) throw refusal(member, length);
}

function refusal({ label, address }: Member, items: number): McptestError {
  return new McptestError(
    "refused",
    `${label} at ${address} is not a sandbox, and a bulk write of up to ${items} items can block its other users.`,
    "Add --allow-load at a time when nobody else needs the server.",
  );
}
