// A request that the backend never answers.
import type { LoggedRequest } from "../../../faults/fault.js";
import { Failure, NoAnswer, type Call } from "../../verdict.js";
import type { Reply } from "../../client/reply.js";
import type { Attempt } from "./attempt.js";
import { describe, type Stage } from "./outage.js";
import { untouched } from "./rehearsal.js";
import { Watch, endsWithin } from "./watch.js";

/** How many time limits a call gets. By default that is 75 s, beyond the 30 or 60 s that servers usually wait. */
export const PATIENCE = 2.5;
/** The share of the time limit within which another call has to be answered. */
const RESPONSIVE_SHARE = 1 / 3;
/** A shorter wait may be the machine's doing. */
const LEAST_BLOCK_MS = 2000;

interface Hung {
  readonly stage: Stage;
  readonly attempt: Attempt;
  readonly call: Promise<Reply>;
  readonly hit: LoggedRequest;
  readonly sent?: Call;
}

/**
 * The calls hang side by side, so that the server's own time limit is waited out once.
 * @param reads Those from which the call beside a hung one is taken.
 */
export async function hang(stages: readonly [Stage, ...Stage[]], reads: readonly Stage[]): Promise<string> {
  const [{ trial, probe }] = stages;
  const limitMs = trial.timeoutMs;
  const [pending, hung]: [Promise<unknown>[], Hung[]] = [[], []];
  const whole = await Watch.begin(trial, probe.service);
  let blamed: Call | undefined;
  try {
    for (const stage of stages) {
      const attempt = await stage.probe.prepare(trial);
      const watch = await Watch.begin(trial, stage.probe.service);
      await watch.add(stage.usual.main, { hang: true, times: 1 });
      const call = attempt.call();
      pending.push(call);
      const hit = await watch.hitDuring(call);
      if (!hit) throw await call.then(() => untouched(stage.probe));
      blamed = trial.lastCall;
      hung.push({ stage, attempt, call, hit, sent: blamed });
      await requireResponsive(
        stage,
        watch,
        reads.find((one) => one !== stage),
        pending,
      );
    }
    const verdicts: string[] = [];
    for (const one of hung) {
      blamed = one.sent;
      verdicts.push(await requireEnd(one, limitMs));
    }
    return `It answers meanwhile. ${verdicts.join(" ")}`;
  } finally {
    await whole.clearFaults();
    // A write that is tried again must not land after its item was cleared.
    await Promise.allSettled(pending);
    // The last reply may be any call's, so it is no evidence.
    [trial.lastCall, trial.lastReply] = [blamed, undefined];
  }
}

async function requireResponsive(
  { trial, probe }: Stage,
  watch: Watch,
  read: Stage | undefined,
  pending: Promise<unknown>[],
): Promise<void> {
  // Calls may well take turns on one IMAP connection.
  const other = probe.service === "imap" ? undefined : read;
  const attempt = await other?.probe.prepare(trial);
  const [begun, leastMs] = [Date.now(), LEAST_BLOCK_MS + 3 * (other?.usual.tookMs ?? 0)];
  const call =
    attempt?.call() ??
    trial.link.send(
      (client, options) => client.listTools(undefined, { ...options, cacheMode: "bypass" }),
      trial,
    );
  pending.push(call);
  const isAnswered = await endsWithin(
    call,
    Math.max(2 * leastMs, trial.connector.setting.timeoutMs * RESPONSIVE_SHARE),
  );
  const [now, hit] = [Date.now(), await watch.firstHit()];
  if (!hit) return;
  const hadToWait = now - begun >= leastMs && hit.startedAt + hit.durationMs < now;
  if (!isAnswered || hadToWait)
    throw new Failure(
      `${describe(hit)} Meanwhile ${other?.probe.operation ?? "tools/list"} got none for ${secondsOf(now - begun)} s.`,
      "An answer to the other call",
    ).because("While one request to the backend hangs, the server answers no other call.");
}

async function requireEnd({ stage, attempt, call, hit }: Hung, limitMs: number): Promise<string> {
  const { trial, probe } = stage;
  await call.catch((error: unknown) => {
    if (error instanceof NoAnswer && error.message.startsWith("No answer came"))
      throw new Failure(
        `${describe(hit)} ${probe.operation} was still waiting after ${secondsOf(limitMs)} s.`,
        `An error within ${PATIENCE} times --timeout`,
      ).because("The server does not give up on a backend that hangs.");
  });
  const reply = await stage.judge(attempt, call, hit);
  const { startedAt = 0, endedAt = 0 } = trial.exchanges.find((one) => one.reply === reply) ?? {};
  return `${probe.operation} ${reply.refusal ? "gives up" : "answers"} after ${secondsOf(endedAt - startedAt)} s.`;
}

function secondsOf(ms: number): number {
  return Math.round(ms / 100) / 10;
}
