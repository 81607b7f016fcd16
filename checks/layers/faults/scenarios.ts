// What goes wrong in each check, hangs aside.
import { mapLimited } from "../../../core/support/concurrency.js";
import type { LoggedRequest } from "../../../faults/fault.js";
import { Failure, Unchecked } from "../../verdict.js";
import type { Probe } from "./attempt.js";
import { describe, type Outcome, type Stage } from "./outage.js";
import type { Trouble } from "./watch.js";

/** Longer than the first pause of any usual back-off. */
const RETRY_AFTER_SECONDS = 3;
/** Timers go off a little early, and the log rounds. */
const RETRY_SLACK_MS = 100;
/** The share of the time limit for which one outage lasts, so that a server's own retries run out. */
const LONG_SHARE = 1 / 3;
/** The same call differs by a few bytes from one time to the next. */
const LEAST_BODY_BYTES = 16;

export interface Scenario {
  readonly name: string;
  /** For how long afterwards a server may hold back by itself. */
  readonly graceMs?: number;
  run(stage: Stage): Promise<(Outcome | undefined)[]>;
}

export function scenariosOf({ service, effect }: Probe): Scenario[] {
  const graceMs = (RETRY_AFTER_SECONDS + 2) * 1000;
  const status = (code: number): Scenario => failing(String(code), { status: code });
  const drop = failing("drop", { drop: true });
  const ofProtocol: Partial<Record<string, Scenario[]>> = {
    imap: [{ name: "drop", run: (stage) => thoroughly(stage, { drop: true }) }],
    smtp: [{ name: "451", run: (stage) => thoroughly(stage, { status: 451 }) }, status(550), drop],
  };
  return [
    ...(ofProtocol[service] ?? [
      status(500),
      { name: "503", run: (stage) => thoroughly(stage, { status: 503 }) },
      { ...status(429), graceMs },
      status(401),
      drop,
      { name: "retry-after", graceMs, run: retryAfter },
    ]),
    ...(service === "smtp" ? [] : [{ name: "truncate", run: truncate }]),
    ...(effect === "adds" ? [{ name: "lose-reply", run: loseReply }] : []),
  ];
}

/** Each call of a write costs an item, so only one scenario tries all of its steps. */
function failing(name: string, trouble: Trouble): Scenario {
  const run: Scenario["run"] = (stage) => {
    const { usual, probe } = stage;
    const aims = probe.effect === "reads" ? usual.aims : [usual.main];
    return mapLimited(aims, 1, (aim) => stage.outage(aim, trouble));
  };
  return { name, run };
}

function thoroughly(stage: Stage, trouble: Trouble): Promise<(Outcome | undefined)[]> {
  const longMs = stage.trial.connector.setting.timeoutMs * LONG_SHARE;
  const { aims } = stage.usual;
  return mapLimited(aims, 1, (aim) => stage.outage(aim, trouble, aim === aims[0] ? longMs : undefined));
}

/** A stdio server that logs in at its first call must not remember that this has failed. */
export const firstCall: Scenario = {
  name: "first-call",
  async run(stage) {
    const { trial, probe } = stage;
    await trial.connector.disconnect();
    await trial.connector.connect(trial);
    return [await stage.outage({}, probe.service === "imap" ? { drop: true } : { status: 503 })];
  },
};

async function retryAfter(stage: Stage): Promise<(Outcome | undefined)[]> {
  const { usual, probe } = stage;
  const outcome = await stage.outage(usual.main, { status: 429, retryAfter: RETRY_AFTER_SECONDS, times: 1 });
  if (!outcome) return [];
  const { hit, requests } = outcome;
  // Requests that the call sends anyway may have been on their way already.
  const isAlike = ({ method, path }: LoggedRequest): boolean =>
    method === hit.method && (probe.effect !== "reads" || path === hit.path);
  const due = hit.startedAt + RETRY_AFTER_SECONDS * 1000 - RETRY_SLACK_MS;
  const early = requests.filter((one) => isAlike(one) && one.startedAt < due);
  const [, again] = early;
  if (again && early.length > usual.requests.filter(isAlike).length)
    throw new Failure(
      `${describe(hit)} It said Retry-After: ${RETRY_AFTER_SECONDS}, and the server was back after ${again.startedAt - hit.startedAt} ms.`,
      `An error, or a pause of ${RETRY_AFTER_SECONDS} s`,
    ).because("The server tries again sooner than Retry-After allows.");
  return [outcome];
}

/** The largest answer and the last: before their first byte, and in the middle. */
async function truncate(stage: Stage): Promise<(Outcome | undefined)[]> {
  const { usual } = stage;
  const largest = usual.requests.toSorted((a, b) => b.bytes - a.bytes);
  const fetched = largest.find((one) => !usual.writes.includes(one));
  const chosen = [fetched, usual.requests.at(-1)].flatMap((one) => (one && one.method !== "HEAD" ? one : []));
  const outcomes = await mapLimited([...new Set(chosen)], 1, async (request) => {
    const aim = usual.aimAt(request);
    const empty = await stage.outage(aim, { truncate: 0 });
    // The log counts both ways, so what was sent then is the request alone.
    const size = request.bytes - (empty?.hit.bytes ?? Infinity);
    return size < LEAST_BODY_BYTES
      ? []
      : [empty, await stage.outage(aim, { truncate: Math.floor(size / 2) })];
  });
  if (usual.requests.length > 0 && outcomes.flat().length === 0)
    throw new Unchecked("No answer to this call has a body.").because(
      "The backend's answers have no body to cut, so nothing would get them checked.",
    );
  return outcomes.flat();
}

function loseReply(stage: Stage): Promise<(Outcome | undefined)[]> {
  const { writes } = stage.usual;
  const ends = writes.filter((_, index) => index === 0 || index === writes.length - 1);
  return mapLimited(ends, 1, (request) =>
    stage.outage(stage.usual.aimAt(request), { loseReply: true, times: 1 }),
  );
}
