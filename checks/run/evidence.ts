import type { CheckResult } from "../../core/operations/check-report.js";
import { messageOf } from "../../core/support/errors.js";
import { Failure, InvalidAnswer, NoAnswer, Verdict, type Call } from "../verdict.js";
import { idsOf, titleOf } from "../mapping/subjects.js";
import { clip, some } from "../text.js";
import type { Connector } from "../client/connector.js";
import type { Trial } from "../client/trial.js";

const EXCERPT_LENGTH = 600;
/** How much of a long reply comes before the item that a check is about. */
const LEAD_LENGTH = 80;
const STDERR_LINES = 12;
const MOST_CALLS = 6;
const STDERR_LENGTH = 1500;
const WITHHELD =
  "The connector has not shown a seeded marker for each kind that it reads, so its words may be another account's data. --quote-unproven shows them.";

type Evidence = Pick<CheckResult, "detail" | "cause" | "call" | "expected" | "reply" | "stderr" | "withheld">;

/** What every report says of a failure: no secret, and no word of a server that may reach another account. */
export function evidenceOf(trial: Trial, id: string, error: unknown): Evidence {
  const { output, setting, mayQuote } = trial.connector;
  const excerpt = (text: string, most = EXCERPT_LENGTH): string => clip(setting.secrets.redact(text), most);
  const failure = error instanceof Failure ? error : undefined;
  const reply = failure?.reply ?? trial.lastReply;
  const call = reply?.call ?? trial.lastCall;
  const said = error instanceof InvalidAnswer ? error.said : reply?.toString();
  const stderr = endOfLog(setting.secrets.redact(output.stderr)) || undefined;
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
  if (mayQuote) return { ...own, reply: said && replyExcerpt(trial.connector, id, said), stderr };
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

export function callsOf({ connector, exchanges }: Trial, id: string): CheckResult["calls"] {
  return exchanges.slice(0, MOST_CALLS).map(({ reply }) => ({
    call: callOf(connector, reply.call),
    reply: connector.mayQuote ? replyExcerpt(connector, id, reply.toString()) : undefined,
  }));
}

/** The start of a long list says nothing about an item further down, so the excerpt begins at the check's item. */
function replyExcerpt({ setting }: Connector, id: string, reply: string): string {
  const text = setting.secrets.redact(reply);
  if (text.length <= EXCERPT_LENGTH || text.startsWith("[isError]")) return clip(text, EXCERPT_LENGTH);
  const item = setting.manifest.items.find((one) => one.id === id.split("/")[1]);
  const signs = item ? [item.marker, ...idsOf(item), titleOf(item)] : [];
  const at = signs.map((sign) => (sign ? text.indexOf(sign) : -1)).find((index) => index >= 0) ?? 0;
  if (at < EXCERPT_LENGTH / 3) return clip(text, EXCERPT_LENGTH);
  const lineStart = text.lastIndexOf("\n", at - LEAD_LENGTH) + 1;
  const from = at - lineStart < 2 * LEAD_LENGTH ? lineStart : at - LEAD_LENGTH;
  return `…${text.slice(from, from + EXCERPT_LENGTH)}… (${text.length} characters)`;
}

/** Each line once, since many servers log the same for every request. */
function endOfLog(log: string): string {
  const latestFirst = new Set(log.trim().split("\n").reverse());
  return [...latestFirst].slice(0, STDERR_LINES).reverse().join("\n").slice(-STDERR_LENGTH);
}
