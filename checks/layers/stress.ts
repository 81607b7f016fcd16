import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Latency } from "../../core/operations/check-report.js";
import { messageOf } from "../../core/support/errors.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import { draftOf } from "../stores/drafts.js";
import type { StoreAdapter } from "../stores/adapter.js";
import { operationOf, type Subject } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { readSample, sampleOf, sampledBy } from "./sample.js";

const AT_ONCE = 50;
const WRITE_ROUNDS = 2;
/** Several bursts, each of which may take as long as one call. */
const TIME_FACTOR = 6;
/** The share of the time limit within which a server counts as responsive. */
const RESPONSIVE_SHARE = 1 / 6;
const PROBE_PAUSE_MS = 50;

interface Burst {
  readonly times: number[];
  readonly errors: unknown[];
}

export function loadChecks(connector: Connector): Check[] {
  return [
    ...sampledBy(connector).map((subject) => ({
      id: `load/${subject}.read`,
      run: (trial: Trial) => reads(trial, subject),
    })),
    ...writable(connector).map((subject) => ({
      id: `load/${subject}.create`,
      run: (trial: Trial) => writes(trial, subject),
    })),
  ].map((check) => ({ ...check, timeFactor: TIME_FACTOR }));
}

/** All connectors run this at the same time. */
export function mixedChecks(connector: Connector): Check[] {
  const subjects = sampledBy(connector);
  const run = async (trial: Trial): Promise<string> => {
    const batches = new Map(writable(connector).map((subject) => [subject, new Batch(trial, subject)]));
    const jobs = [
      ...subjects.map((subject) => () => readSample(trial, subject)),
      ...[...batches.values()].map((batch) => () => batch.create()),
    ];
    const load = await burst(async (index) => jobs[index % jobs.length]?.());
    trial.latency = { connector: latencyOf(load) };
    for (const batch of batches.values()) await batch.count();
    return verdict(load);
  };
  return subjects.length > 0 ? [{ id: "load/mixed", timeFactor: TIME_FACTOR, run }] : [];
}

export function recoveryChecks(connector: Connector): Check[] {
  const run = async (trial: Trial): Promise<string> => {
    await requireResponsive(trial, "after the load");
    for (const subject of sampledBy(connector)) await readSample(trial, subject);
    return "It answers as before.";
  };
  return connector.readable.length > 0 ? [{ id: "load/afterwards", run }] : [];
}

function writable(connector: Connector): Subject[] {
  return connector.subjects.filter((subject) => connector.maps(operationOf(subject, "create")));
}

async function reads(trial: Trial, subject: Subject): Promise<string> {
  const bare = await bareBurst(trial, subject, (store) => store.fetch(sampleOf(trial.connector, subject)));
  const loading = burst(() => readSample(trial, subject));
  const [load, [side]] = await Promise.all([loading, Promise.allSettled([probeDuring(trial, loading)])]);
  trial.latency = { connector: latencyOf(load), backend: latencyOf(bare) };
  if (side.status === "rejected") throw side.reason;
  return verdict(load, bare);
}

async function writes(trial: Trial, subject: Subject): Promise<string> {
  const [prefix, batch] = [trial.newMarker(subject), new Batch(trial, subject)];
  const bare = await bareBurst(trial, subject, (store, index) =>
    store.plant(
      `${prefix}${index}x`,
      draftOf(subject, trial.connector.setting.manifest, `${prefix}${index}x`),
    ),
  );
  const rounds: Burst[] = [];
  while (rounds.length < WRITE_ROUNDS) rounds.push(await burst(() => batch.create()));
  const load = {
    times: rounds.flatMap(({ times }) => times),
    errors: rounds.flatMap(({ errors }) => errors),
  };
  trial.latency = { connector: latencyOf(load), backend: latencyOf(bare) };
  await batch.count();
  return verdict(load, bare);
}

/** Creates through the connector, each of which has to be in the backend exactly once. */
class Batch {
  private readonly prefix: string;
  private readonly confirmed: string[] = [];
  private started = 0;

  constructor(
    private readonly trial: Trial,
    private readonly subject: Subject,
  ) {
    this.prefix = trial.newMarker(subject);
  }

  async create(): Promise<void> {
    const { trial, subject } = this;
    const marker = `${this.prefix}${this.started++}x`;
    await trial.answer(
      operationOf(subject, "create"),
      draftOf(subject, trial.connector.setting.manifest, marker),
    );
    this.confirmed.push(marker);
  }

  async count(): Promise<void> {
    const store = await this.trial.store(this.subject);
    const stored = (await store.find(this.prefix)).map(({ fields }) => JSON.stringify(fields));
    const counts = this.confirmed.map((marker) => stored.filter((text) => text.includes(marker)).length);
    const [lost, doubled] = [
      counts.filter((one) => one === 0).length,
      counts.filter((one) => one > 1).length,
    ];
    if (lost + doubled > 0)
      throw new Failure(
        `Of ${counts.length} confirmed writes, ${lost} were lost and ${doubled} doubled.`,
        `Each once in ${store.label}`,
      ).because("Writes at the same time are lost or doubled.");
  }
}

/** Again and again, since one request could get in ahead of the load. */
async function probeDuring(trial: Trial, loading: Promise<Burst>): Promise<void> {
  do await requireResponsive(trial, "under load");
  while (!(await Promise.race([loading, sleep(PROBE_PAUSE_MS)])));
}

/** Asks for what needs no backend, so that only a server that blocks is late. */
async function requireResponsive(trial: Trial, when: string): Promise<void> {
  const [begun, mostMs] = [performance.now(), Math.round(trial.timeoutMs * RESPONSIVE_SHARE)];
  await trial.link.send(
    (client, options) => client.listTools(undefined, { ...options, cacheMode: "bypass" }),
    trial,
  );
  const tookMs = Math.round(performance.now() - begun);
  if (tookMs > mostMs)
    throw new Failure(
      `The server blocks: tools/list took ${tookMs} ms ${when}.`,
      `At most ${mostMs} ms`,
    ).because("The server blocks under load.");
}

async function bareBurst(
  trial: Trial,
  subject: Subject,
  work: (store: StoreAdapter, index: number) => Promise<unknown>,
): Promise<Burst> {
  const signal = AbortSignal.any([trial.signal, AbortSignal.timeout(trial.timeoutMs)]);
  setMaxListeners(0, signal);
  const store = await trial.store(subject, signal);
  // The first call pays for the store's guards, which are no part of the backend's time.
  await work(store, AT_ONCE).catch(() => undefined);
  return burst((index) => work(store, index));
}

async function burst(work: (index: number) => Promise<unknown>): Promise<Burst> {
  const errors: unknown[] = [];
  const timed = async (_: unknown, index: number): Promise<number> => {
    const begun = performance.now();
    await work(index).catch((error: unknown) => errors.push(error));
    return performance.now() - begun;
  };
  return { times: await Promise.all(Array.from({ length: AT_ONCE }, timed)), errors };
}

function verdict({ times, errors }: Burst, bare?: Burst): string {
  const [first] = errors;
  if (errors.length === 0) return `${times.length} calls, ${AT_ONCE} at once.`;
  if (!(first instanceof Failure)) throw first;
  const detail = `${errors.length} of ${times.length} calls failed. ${first.message}`;
  if (bare?.errors.length)
    throw new Unchecked(
      `${detail} The bare backend fails under this load too: ${messageOf(bare.errors[0])}`,
    ).because("The backend itself fails under this load: give it more room, or raise --timeout.");
  throw new Failure(detail, first.expected, first.reply).because("Calls fail under load.");
}

function latencyOf({ times }: Burst): Latency {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => Math.round(sorted[Math.ceil(share * sorted.length) - 1] ?? 0);
  return { calls: times.length, p50Ms: at(0.5), p95Ms: at(0.95), maxMs: at(1) };
}
