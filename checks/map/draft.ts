import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import type { ConnectorConfig, Mapping } from "../../project/config/connector-schema.js";
import type { Reply } from "../client/reply.js";
import type { Candidate } from "./candidates.js";

/** A read that has shown a seeded item. */
export interface Proof {
  readonly operation: Operation;
  readonly candidate: Candidate;
  /** One for each of the candidate's slots. */
  readonly values: readonly unknown[];
  readonly mapping: Mapping;
  readonly item: Item;
  readonly reply: Reply;
}

/** What has been found out about a server so far. */
export class Draft {
  readonly ops: Partial<Record<Operation, Mapping | Mapping[]>> = {};
  readonly traits: Pick<ConnectorConfig, "errorText" | "recurrence" | "documents" | "attachmentsOf"> = {};
  readonly proofs: Proof[] = [];
  readonly untried: Operation[] = [];
  /** The comment for an operation or a key. None quotes the server. */
  readonly remarks = new Map<string, string>();

  add(proof: Proof): void {
    this.proofs.push(proof);
    this.ops[proof.operation] = proof.mapping;
  }

  proofOf(operation: Operation): Proof | undefined {
    return this.proofs.find((proof) => proof.operation === operation);
  }
}
