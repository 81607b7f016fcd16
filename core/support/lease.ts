import { sha256 } from "./hash.js";
import { holdLock, ticketAt, withLock } from "./lock.js";
import type { Task } from "./reporter.js";

export const LEASE_VARIABLE = "MCPTEST_LEASE";

/** The right to use an account while nobody else does. */
export interface Lease {
  /** Whoever shows these works inside this lease, and does not wait for it. */
  readonly keys: readonly string[];
  release(): Promise<void>;
}

export function inheritedKeys(): string[] {
  return process.env[LEASE_VARIABLE]?.split(",").filter(Boolean) ?? [];
}

/**
 * Inside a lease for which it has the key, this takes an inner one. So the children of one holder do not
 * wait for their parent, and still take turns with each other.
 */
export async function takeLease(path: string, keys: readonly string[], task: Task): Promise<Lease> {
  if (keys.length > 0 && keys.includes(await keyOf(path))) return takeLease(`${path}.inner`, keys, task);
  // Whoever waits holds the queue, so a worker cannot take the account again before the next has had it.
  const release = await withLock(`${path}.queue`, task, () => holdLock(path, task));
  return { keys: [...keys, await keyOf(path)], release };
}

async function keyOf(path: string): Promise<string> {
  return sha256((await ticketAt(path)) ?? "").slice(0, 16);
}
