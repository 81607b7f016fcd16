import type { CheckResult } from "../../core/operations/check-report.js";
import { messageOf } from "../../core/support/errors.js";
import { Failure, InvalidAnswer, NoAnswer, Verdict, type Call } from "../verdict.js";
import { clip, some } from "../text.js";
import type { Connector } from "../client/connector.js";
import type { Trial } from "../client/trial.js";

const EXCERPT_LENGTH = 600;
const MOST_CALLS = 6;
const STDERR_LENGTH = 1500;
const WITHHELD =
  "The connector has not shown a seeded marker for each kind that it reads, so its words may be another account's data. --quote-unproven shows them.";

type Evidence = Pick<CheckResult, "detail" | "cause" | "call" | "expected" | "reply" | "stderr" | "withheld">;

/** What every report says of a failure: no secret, and no word of a server that may reach another account. */
export function evidenceOf(trial: Trial, error: unknown): Evidence {
  const { output, setting, mayQuote } = trial.connector;
  const excerpt = (text: string, most = EXCERPT_LENGTH): string => clip(setting.secrets.redact(text), most);
  const failure = error instanceof Failure ? error : undefined;
  const reply = failure?.reply ?? trial.lastReply;
  const call = reply?.call ?? trial.lastCall;
  const said = error instanceof InvalidAnswer ? error.said : reply?.toString();
  const stderr = setting.secrets.redact(output.stderr).trim().slice(-STDERR_LENGTH) || undefined;
  // Text with no line end spoils the message after it, which then seems never to come.
  const stray = !failure || failure instanceof NoAnswer ? output.stray : [];
  const lines = mayQuote ? `: ${some(stray.map((line) => setting.secrets.redact(line)))}` : "";
  const own = {
    detail:
      excerpt(messageOf(error), 4 * EXCERPT_LENGTH) +
      (stray.length > 0 ? ` Stray output on stdout${lines}.` : ""),
    cause: causeOf(trial.connector, error),
    call: call && callOf(trial.connector, call),
    expected: failure && setting.secrets.redact(failure.expected),
  };
  if (mayQuote) return { ...own, reply: said && excerpt(said), stderr };
  return { ...own, withheld: (said ?? stderr ?? output.stray[0]) === undefined ? undefined : WITHHELD };
}

/** An error that names no cause is grouped by its first line, less the values in it. */
export function causeOf({ setting }: Connector, error: unknown): string {
  const own = error instanceof Verdict ? error.cause : undefined;
  const [line = ""] = setting.secrets.redact(own ?? messageOf(error)).split("\n");
  const cause =
    own === undefined ? line.replace(/"(\\.|[^"\\])*"(, "(\\.|[^"\\])*")*( and \d+ more)?/g, "…") : line;
  return clip(cause, EXCERPT_LENGTH).replace(/[^.]$/, "$&.");
}

export function callOf({ setting }: Connector, { name, args }: Call): string {
  return clip(setting.secrets.redact(`${name} ${JSON.stringify(args)}`), EXCERPT_LENGTH);
}

export function callsOf({ connector, exchanges }: Trial): CheckResult["calls"] {
  const { setting, mayQuote } = connector;
  return exchanges.slice(0, MOST_CALLS).map(({ reply }) => ({
    call: callOf(connector, reply.call),
    reply: mayQuote ? clip(setting.secrets.redact(reply.toString()), EXCERPT_LENGTH) : undefined,
  }));
}
