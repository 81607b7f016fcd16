import { join } from "node:path";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { ItemOf } from "../../core/manifest/schema.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { Refusals } from "../../core/engine/refusals.js";
import type { CollectionEvidence } from "./evidence.js";
import type { Home, LiveCollection } from "./home.js";
import type { Writer } from "./writer.js";
import type { RadicaleSettings } from "./settings.js";

export type DavItem = ItemOf<"event" | "task" | "contact">;

export interface Access {
  readonly home: Home;
  readonly context: Context;
  /** No real user waits while the server is busy, and it sends no mail. */
  readonly alone: boolean;
  /** The server's log file, where we know it. */
  readonly log?: string;
  /** Where it stores the account, if the server is ours. */
  readonly folder?: string;
}

/** What all rounds of looking and repairing share. */
export interface Job extends Access {
  readonly manifest: Manifest;
  readonly deep: boolean;
  readonly recreating: boolean;
  /** By path. */
  readonly refusals: Refusals;
  /** The collections that have had their bulk load. */
  readonly loaded: Set<string>;
}

/** The repair of one collection that exists and is of the right kind. */
export interface Repair extends Job {
  readonly writer: Writer;
  readonly collection: LiveCollection;
  /** By name. */
  readonly seeded: ReadonlyMap<string, DavItem>;
  /** Brought up to date as the repair goes. */
  readonly evidence: CollectionEvidence;
  /** Records the evidence as it is now. */
  checkpoint(): Promise<void>;
}

export function accessOf(
  { knownSetup = false, log, storage }: RadicaleSettings,
  context: Context,
  home: Home,
): Access {
  return {
    home,
    context,
    alone: knownSetup,
    log,
    folder: storage && join(storage, "collection-root", context.user),
  };
}
