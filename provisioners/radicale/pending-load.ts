import { setTimeout as sleep } from "node:timers/promises";
import { roughly } from "../../core/support/progress.js";
import type { CollectionEvidence } from "./evidence.js";
import type { Job } from "./job.js";

const POLL_MS = 500;

/** Radicale reads a load before it takes its lock, and until then shows the collection as it was. */
export async function hasLanded(
  { home, context: { signal, reporter } }: Job,
  name: string,
  { etag, until }: NonNullable<CollectionEvidence["loading"]>,
): Promise<boolean> {
  if (Date.now() < until)
    reporter.progress(`Radicale: waiting up to ${roughly(until - Date.now())} for the load into ${name}`);
  while ((await home.collection(name))?.etag === etag) {
    if (Date.now() >= until) return false;
    await sleep(POLL_MS, undefined, { signal });
  }
  return true;
}
