import type { Connector } from "../client/connector.js";
import type { Trial } from "../client/trial.js";

export interface Check {
  readonly id: string;
  /**
   * A check that the others rest on. It runs whatever ids were asked for, cannot be a known failure, and
   * its failure ends the connector's run. For "protection" that also counts as a refusal to write.
   * For "marker" it ends only the smoke layer, since the later ones begin with a proof of their own.
   */
  readonly gate?: "setup" | "marker" | "protection";
  /** How many times the usual time limit it gets. */
  readonly timeFactor?: number;
  /** The connector under another login than its usual one. */
  readonly connector?: Connector;
  /** Gives a few words on what was seen, or throws a Failure or an Unchecked. */
  run(trial: Trial): Promise<string>;
}
