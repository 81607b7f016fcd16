// The reads with which the smoke layer begins.
import { McptestError } from "../../core/support/errors.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import { mayBeHidden } from "./chosen.js";
import type { Connector } from "../client/connector.js";
import { NoDate, firstSpanOf, requireSpan } from "../judges/times.js";
import { OtherClock } from "../judges/zones.js";
import { coveredWith } from "./scopes.js";
import type { Subject } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { listingOf } from "./asking.js";
import { judgeSample, readVerbsOf, sampleCall, sampledBy, type ReadVerb } from "./sample.js";

/** A real account may have a "Max Mustermann", but not two more of ours beside him. */
export const TELLING_TITLES = 3;

export function markerChecks(connector: Connector): Check[] {
  return connector.readable.map((subject) => ({
    id: `read/${subject}`,
    // A kind that the presets lack is left unchecked, as long as another shows that the server works.
    gate: isSpared(connector, subject) ? undefined : "marker",
    run: (trial) => readMarked(trial, subject),
  }));
}

function isSpared(connector: Connector, subject: Subject): boolean {
  const sampled = sampledBy(connector);
  return sampled.length > 0 && !sampled.includes(subject);
}

/** One event's time, so that a calendar whose times are all wrong does not pass. */
export function timeChecks(connector: Connector): Check[] {
  const verb = (["list", "read", "search"] as const).find((one) => connector.maps(`events.${one}`));
  if (!verb) return [];
  const run: Check["run"] = (trial) =>
    readTime(trial, verb).catch((error: unknown) => {
      // A list with no dates fails the functional layer. Here it is enough that a read has the time.
      if (error instanceof NoDate && verb === "list" && connector.maps("events.read"))
        return readTime(trial, "read");
      throw error;
    });
  return [{ id: `time/events.${verb}`, run }];
}

async function readTime(trial: Trial, verb: ReadVerb): Promise<string> {
  const { connector } = trial;
  const [operation, inputs, item] = await sampleCall(trial, "events", verb);
  const reply = await trial.answer(operation, inputs);
  const entries = listingOf(connector, operation, reply).recordsOf(item);
  const event = connector.setting.manifest.expect(item.id, "event");
  if (verb === "search" && (event.occurrences.length > 1 || event.seriesStart))
    throw new Unchecked("A hit may give a series at any of its dates.").because(
      "A hit may give a series at any date: map events.list or events.read.",
    );
  const span =
    verb === "list" && connector.config.recurrence !== "series" ? event.occurrences[0] : firstSpanOf(event);
  if (!span || entries.length === 0)
    throw new Unchecked(`The reply does not show ${item.id}.`).because(
      "The reply does not show the event: map a window, or a `{limit}`.",
    );
  try {
    requireSpan(reply, entries, event, span);
  } catch (thrown) {
    // Whether the server keeps to that one zone is for the functional layer to find out.
    const clock = thrown instanceof OtherClock ? thrown : undefined;
    if (clock && !clock.failure && clock.zones.includes(event.timeZone ?? ""))
      return `${operation} has ${item.id} at the right time in its own zone.`;
    const error = clock?.failure ?? thrown;
    if (!(error instanceof Failure) || connector.mayQuote) throw error;
    const Kind = error instanceof NoDate ? NoDate : Failure;
    throw new Kind("The time is wrong or missing.", error.expected).because(error.cause ?? error.expected);
  }
  return `${operation} has ${item.id} at the right time.`;
}

async function readMarked(trial: Trial, subject: Subject): Promise<string> {
  const { connector } = trial;
  if (sampledBy(connector).length === 0)
    throw new McptestError(
      "config",
      `The connector "${connector.name}" reaches no seeded ${subject} with a marker, so nothing can show that it works.`,
      "Add base to the presets, or a seed of your own with a marker, and run `mcptest reset`.",
    );
  // On another account the sample's UID is that of a real mail, which a read would mark as seen.
  const isBlind = subject === "mail" && connector.uses("mail.read", "item.imapUid");
  const first = isBlind ? readVerbsOf(connector, subject)[1] : undefined;
  const detail = await readTelling(trial, subject, first);
  return first ? readTelling(trial, subject) : detail;
}

async function readTelling(trial: Trial, subject: Subject, verb?: ReadVerb): Promise<string> {
  const { connector } = trial;
  const [operation, inputs, item] = await sampleCall(trial, subject, verb);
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
  ).because("The server shows too little to tell that it reads the test account.");
}
