import type { Reply } from "./client/reply.js";
import type { Trial } from "./client/trial.js";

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
  /** Gives a few words on what was seen, or throws a Failure or an Unchecked. */
  run(trial: Trial): Promise<string>;
}

/** The connector did something wrong. */
export class Failure extends Error {
  /** @param reply By default the report shows the check's last one. */
  constructor(
    detail: string,
    readonly expected: string,
    readonly reply?: Reply,
  ) {
    super(detail);
  }
}

/** An answer that breaks the protocol. Its text stays out of the message, since it may not be quoted. */
export class InvalidAnswer extends Failure {
  constructor(
    detail: string,
    readonly said: string,
  ) {
    super(detail, "A valid MCP result");
  }
}

/** The server turned the credentials down, before any tool was reached. */
export class LoginRefused extends Failure {}

/** No answer came, in time or at all. */
export class NoAnswer extends Failure {}

/** There is no verdict either way. */
export class Unchecked extends Error {}

/** The reply is what allows none. Where most of an operation's replies are such, the run is incomplete. */
export class Unreadable extends Unchecked {}

export class NotMapped extends Unchecked {}
