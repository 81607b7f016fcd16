// Calls while requests fail, and the call after them.
import { setTimeout as sleep } from "node:timers/promises";
import type { LoggedRequest } from "../../../faults/fault.js";
import { Failure, NoAnswer } from "../../verdict.js";
import type { Reply } from "../../client/reply.js";
import type { Trial } from "../../client/trial.js";
import { requireAnswer } from "../asking.js";
import { UnmarkedError, type Attempt, type Probe } from "./attempt.js";
import type { Rehearsal } from "./rehearsal.js";
import { Watch, endsWithin, type Aim, type Trouble } from "./watch.js";

/** An outage ends by itself, so that a server which keeps trying gets its answer and the run goes on. */
const BRIEF_MS = 2000;
const RETRY_PAUSE_MS = 250;

export interface Outcome {
  /** The first request that the fault has hit. */
  readonly hit: LoggedRequest;
  readonly requests: readonly LoggedRequest[];
  readonly reply: Reply;
}

/** One operation in one check. */
export class Stage {
  constructor(
    readonly trial: Trial,
    readonly probe: Probe,
    readonly usual: Rehearsal,
  ) {}

  /** Makes one call under the fault, and judges it. Undefined if the fault has hit nothing. */
  async outage(aim: Aim, trouble: Trouble, lastsMs = BRIEF_MS): Promise<Outcome | undefined> {
    const { trial, probe } = this;
    const attempt = await probe.prepare(trial);
    const watch = await Watch.begin(trial, probe.service);
    let call: Promise<Reply>;
    try {
      await watch.add(aim, trouble);
      call = attempt.call();
      if (await watch.hitDuring(call)) await endsWithin(call, lastsMs);
    } finally {
      await watch.clearFaults();
    }
    await Promise.allSettled([call]);
    const [hit, requests] = [await watch.firstHit(), await watch.requests()];
    if (!hit) return call.then(() => undefined);
    await this.judge(attempt, call, hit).catch((error: unknown) => {
      // A list that has got some of its answers may go on, and name what it has left out.
      if (!(error instanceof UnmarkedError && aim.after && probe.effect === "reads")) throw error;
    });
    return { hit, requests, reply: await call };
  }

  async judge(attempt: Attempt, call: Promise<Reply>, hit: LoggedRequest): Promise<Reply> {
    try {
      const reply = await call;
      await attempt.judge(reply, this.usual.reply);
      return reply;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // As a plain Failure, a silence that we have caused does not count as a server that has stopped.
      const cause =
        error instanceof NoAnswer
          ? "When the backend fails, the server ends or gives no answer."
          : error.cause;
      throw new Failure(`${describe(hit)} ${error.message}`, error.expected, error.reply).because(
        cause ?? error.message,
      );
    }
  }

  /** @param graceMs For how long the server may still hold back. */
  async requireRecovery(graceMs = 0): Promise<void> {
    const { trial, probe, usual } = this;
    const deadline = performance.now() + graceMs;
    try {
      for (;;) {
        const attempt = await probe.prepare(trial);
        const reply = await attempt.call();
        if (!reply.refusal || performance.now() >= deadline) {
          await attempt.judge(requireAnswer(reply, probe.operation), usual.reply);
          return;
        }
        await sleep(RETRY_PAUSE_MS, undefined, { signal: trial.signal });
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(
        `The fault is over, and the next call fails. ${error.message}`,
        "The right answer, with no restart",
        error.reply,
      ).because("The server does not recover when the backend is back.");
    }
  }
}

export function describe({ method, path, fault, status }: LoggedRequest): string {
  const request = `${method} ${path}`.trim();
  if (fault === "status") return `${request} got a ${status ?? ""}.`;
  if (fault === "truncate") return `The answer to ${request} was cut short.`;
  if (fault === "lose-reply") return `The answer to ${request} was lost.`;
  return fault === "hang" ? `${request} got no answer.` : `The connection was dropped at ${request}.`;
}
