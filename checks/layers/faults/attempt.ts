// One call of an operation, and whether its outcome is true to what the backend holds.
import type { Operation } from "../../../project/config/connector-operations.js";
import { Failure, Unchecked } from "../../verdict.js";
import type { Reply } from "../../client/reply.js";
import type { Trial } from "../../client/trial.js";
import type { Subject } from "../../mapping/subjects.js";

export interface Attempt {
  call(): Promise<Reply>;
  /**
   * Throws unless the reply is an error or the truth.
   * @param usual The reply without a fault. It is missing when that one is judged.
   */
  judge(reply: Reply, usual?: Reply): Promise<void> | void;
}

/** An operation under test. */
export interface Probe {
  readonly subject: Subject;
  readonly operation: Operation;
  readonly effect: "reads" | "adds" | "changes";
  /** Whose requests are to go wrong, by its name in the proxy. */
  readonly service: string;
  /** Plants what the call needs. */
  prepare(trial: Trial): Promise<Attempt>;
}

const TROUBLE =
  /(?:error|fail|exception|unavailable|unable|could ?n[o']t|can ?not|can't|timed? ?out|denied|unauthori[sz]ed|refused|left out|skipped|incomplete|partial|too many requests|fehler)\w*\b(?! find| to find|: (?:null|false|0|$))|(?<![\w.:/-])(?:401|429|50[03])(?![\w/-])/i;

/** The reply tells of trouble in its text alone. */
export class UnmarkedError extends Unchecked {}

/** Whether the reply has a line about trouble that it has not without a fault. */
export function admitsTrouble(reply: Reply, usual: Reply): boolean {
  const ordinary = new Set(usual.withoutEchoes().split("\n"));
  return reply
    .withoutEchoes()
    .split("\n")
    .some((line) => TROUBLE.test(line) && !ordinary.has(line));
}

/** For a reply that is no error, and not the truth either. Its text may still tell a model so. */
export function untrue(reply: Reply, usual: Reply | undefined, detail: string, cause: string): Error {
  if (usual && admitsTrouble(reply, usual))
    return new UnmarkedError("The reply seems to tell of an error, but is not marked as one.").because(
      "Errors come as ordinary text: set `isError` in the server, or `errorText` in the mapping.",
    );
  const expected =
    "An error, or the right answer. If the server reports errors as ordinary text, set `errorText`";
  return new Failure(detail, expected, reply).because(cause);
}
