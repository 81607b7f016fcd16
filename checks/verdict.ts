// How a check ends, other than by passing.

/** What was asked: a tool, a resource or a prompt. */
export interface Call {
  readonly name: string;
  readonly args: Record<string, unknown>;
}

/** A reply, as far as a report quotes it. */
export interface Quotable {
  readonly call: Call;
  toString(): string;
}

/** A check that ends without a pass. The message tells of this one case. */
export abstract class Verdict extends Error {
  /**
   * One sentence that holds no item's values, so that equal faults group:
   * what the server does wrong, or what would get the check a verdict.
   */
  declare cause: string | undefined;

  /** Sets the cause: `throw new Failure(detail, expected).because("A list leaves out items")`. */
  because(cause: string): this {
    this.cause = cause;
    return this;
  }
}

/** The connector did something wrong. */
export class Failure extends Verdict {
  /** @param reply By default the report shows the check's last one. */
  constructor(
    detail: string,
    readonly expected: string,
    readonly reply?: Quotable,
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
export class Unchecked extends Verdict {}

/** The reply is what allows none. Where most of an operation's replies are such, the run is incomplete. */
export class Unreadable extends Unchecked {}

/** No fault reaches the connector, although one could. The run is incomplete. */
export class NotProxied extends Unchecked {}

export class NotMapped extends Unchecked {}
