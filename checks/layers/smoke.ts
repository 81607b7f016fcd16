// The reads with which the smoke layer begins.
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import { mayBeHidden } from "./chosen.js";
import type { Connector } from "../client/connector.js";
import { firstSpanOf, requireSpan } from "../judges/times.js";
import { coveredWith } from "./scopes.js";
import type { Subject } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { listingOf } from "./asking.js";
import { judgeSample, sampleCall, type ReadVerb } from "./sample.js";

/** A real account may have a "Max Mustermann", but not two more of ours beside him. */
const TELLING_TITLES = 3;

export function markerChecks(connector: Connector): Check[] {
  return connector.readable.map((subject) => ({
    id: `read/${subject}`,
    gate: "marker",
    run: (trial) => readMarked(trial, subject),
  }));
}

/** One event's time, so that a calendar whose times are all wrong does not pass. */
export function timeChecks(connector: Connector): Check[] {
  const verb = (["list", "read", "search"] as const).find((one) => connector.maps(`events.${one}`));
  return verb ? [{ id: `time/events.${verb}`, run: (trial) => readTime(trial, verb) }] : [];
}

async function readTime(trial: Trial, verb: ReadVerb): Promise<string> {
  const { connector } = trial;
  const [operation, inputs, item] = await sampleCall(trial, "events", verb);
  const reply = await trial.answer(operation, inputs);
  const entries = listingOf(connector, operation, reply).recordsOf(item);
  const event = connector.setting.manifest.expect(item.id, "event");
  if (verb === "search" && (event.occurrences.length > 1 || event.seriesStart))
    throw new Unchecked("A hit may give a series at any of its dates.");
  const span =
    verb === "list" && connector.config.recurrence !== "series" ? event.occurrences[0] : firstSpanOf(event);
  if (!span || entries.length === 0) throw new Unchecked(`The reply does not show ${item.id}.`);
  try {
    requireSpan(reply, entries, event, span);
  } catch (error) {
    if (!(error instanceof Failure) || connector.mayQuote) throw error;
    throw new Failure("The time is wrong or missing.", error.expected);
  }
  return `${operation} has ${item.id} at the right time.`;
}

async function readMarked(trial: Trial, subject: Subject): Promise<string> {
  const { connector } = trial;
  const [operation, inputs, item] = await sampleCall(trial, subject);
  const reply = await trial.answer(operation, inputs);
  const detail = judgeSample(connector, operation, reply, item);
  // A list of events is for one window of time, which says more than a title does.
  if (connector.shown.has(subject) || !operation.endsWith(".list") || subject === "events") return detail;
  // The user's included items came from a real account, which may still have them.
  const seeded = coveredWith(connector, operation, item).filter((one) => !one.source && !mayBeHidden(one));
  const cap = connector.mostOf(operation);
  const least = Math.min(TELLING_TITLES, seeded.length, cap);
  if (listingOf(connector, operation, reply).among(seeded).length >= least) return detail;
  throw new Failure(
    "The reply has no seeded marker or id, and too few seeded titles to be the test account's.",
    `A marker, an id, or ${least} titles`,
  );
}
