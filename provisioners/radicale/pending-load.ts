import { roughly } from "../../core/support/progress.js";
import type { CollectionEvidence } from "./evidence.js";
import type { Job } from "./job.js";
import { poll } from "../../core/support/poll.js";

const POLL_MS = 500;

/** Radicale reads a load before it takes its lock, and until then shows the collection as it was. */
export async function hasLanded(
  { home, context: { signal, reporter } }: Job,
  name: string,
  { etag, until }: NonNullable<CollectionEvidence["loading"]>,
): Promise<boolean> {
  if (Date.now() < until)
    reporter.progress(`Radicale: waiting up to ${roughly(until - Date.now())} for the load into ${name}`);
  const hasMoved = async (): Promise<boolean> => (await home.collection(name))?.etag !== etag;
  return poll(hasMoved, { everyMs: POLL_MS, forMs: until - Date.now(), signal });
}
