import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import { mayBeHidden, mustBeMarked, spreadOver } from "./chosen.js";
import { requireReach } from "../mapping/collections.js";
import type { Connector } from "../client/connector.js";
import type { Listing } from "../judges/listing.js";
import { DAY_MS, msOf } from "../judges/stamps.js";
import {
  NoDate,
  SHOWN_AS_LIVE,
  firstSpanOf,
  forbidOtherDates,
  saysCancelled,
  startsAt,
  type Span,
} from "../judges/times.js";
import {
  coveredWith,
  hasWindow,
  occursIn,
  placeValuesOf,
  scopeKeyOf,
  wideSpanOf,
  windowAround,
} from "./scopes.js";
import { titleOf } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { askForAll, cutVerdict, judgeShown, listingOf, requireAllOrNotice, requireAnswer } from "./asking.js";
import { requireTimes } from "./event-times.js";
import { readSample } from "./sample.js";

type Event = ExpectOf<"event">;

const LIST = "events.list";
const MOST_OCCURRENCES = 12;
const CALLS_PER_LIMIT = 2;
/** A server may round a window to whole days in its own zone. */
const SLACK_MS = 3 * DAY_MS;
/** Long enough for one more date of a monthly series that should have ended. */
const AFTER_SERIES_MS = 35 * DAY_MS;
const LONGEST_WINDOW_MS = 360 * DAY_MS;

export function eventListChecks(connector: Connector, items: readonly Item[]): Check[] {
  if (!connector.maps(LIST)) return [];
  const single = items.flatMap((item): Check[] => {
    const { id, expect, marker, quirk, source } = item;
    if (expect.type !== "event" || !(marker ?? quirk ?? source)) return [];
    const timeFactor =
      Math.ceil(Math.min(expect.occurrences.length, MOST_OCCURRENCES) / CALLS_PER_LIMIT) || 1;
    const listed: Check = { id: `${LIST}/${id}`, timeFactor, run: (trial) => listEvent(trial, item, expect) };
    if (!expect.cancelled?.length || connector.config.recurrence === "series") return [listed];
    // Apart, so that no other fault of the list hides this one.
    return [listed, { id: `${LIST}/${id}/cancelled`, run: (trial) => listCancelled(trial, item, expect) }];
  });
  const firsts = new Map<string, Item>();
  for (const item of items.filter(({ edge }) => !edge).reverse())
    firsts.set(`${item.preset} ${scopeKeyOf(connector, LIST, item)}`, item);
  const wide = [...firsts.values()]
    .reverse()
    .map((item): Check => ({ id: `${LIST}/year/${item.id}`, run: (trial) => listYear(trial, item) }));
  return [...single, ...wide];
}

async function ask(trial: Trial, item: Item, span: Span): Promise<{ listing: Listing; covered: Item[] }> {
  const { connector } = trial;
  requireReach(connector, LIST, item);
  const covered = coveredWith(connector, LIST, item).filter(
    (one) => !hasWindow(connector, LIST) || mayOccurIn(one, span),
  );
  const inputs = { ...placeValuesOf(connector.setting, item), ...windowAround(span) };
  const reply = requireAnswer(await askForAll(trial, LIST, inputs, 4 * covered.length), LIST);
  return { listing: listingOf(connector, LIST, reply), covered };
}

function mayOccurIn(item: Item, span: Span): boolean {
  const { expect } = item;
  if (expect.type !== "event" || expect.endless || occursIn(item, span, SLACK_MS)) return true;
  return occursIn({ ...item, expect: { ...expect, occurrences: expect.cancelled ?? [] } }, span, SLACK_MS);
}

/** All ordinary events of the item's preset that its calendar has around the reference date. */
async function listYear(trial: Trial, item: Item): Promise<string> {
  const span = wideSpanOf(trial.connector.setting);
  const { listing, covered } = await ask(trial, item, span);
  const wanted = covered.filter(
    (one) =>
      one.preset === item.preset &&
      !one.quirk &&
      !mayBeHidden(one) &&
      titleOf(one) &&
      occursIn(one, span, -DAY_MS),
  );
  if (wanted.length === 0)
    throw new Unchecked("The calendar has no event within half a year of the reference date.").because(
      "The calendar has no event near the reference date: add the preset base.",
    );
  const isCut = requireAllOrNotice(trial.connector, LIST, listing, { wanted, covered });
  return `${listing.among(wanted).length} of ${wanted.length} events${isCut ? ", and says so" : ""}.`;
}

/** Each occurrence in a window of its own, and then the dates on which there is none. */
async function listEvent(trial: Trial, item: Item, event: Event): Promise<string> {
  const { connector } = trial;
  const spans = spreadOver(event.occurrences, MOST_OCCURRENCES);
  const asSeries = connector.config.recurrence === "series";
  if (spans.length === 0)
    throw new Unchecked("The event has no occurrence.").because(
      "These events have no occurrence, so nothing would get them checked.",
    );
  let unread: Unchecked | undefined;
  for (const span of spans) {
    const { listing, covered } = await ask(trial, item, span);
    const { reply } = listing;
    // With no title, and no id or description in the reply, only its time can show it.
    const isNameless = titleOf(item) === "" && !listing.shows(item);
    if (mustBeMarked(item) && !listing.shows(item)) {
      await readSample(trial, "events", "list");
      return "Left out, since it is cancelled.";
    }
    if (mayBeHidden(item) && !listing.shows(item))
      throw new Unchecked("The server leaves the event out, as it may.").because(
        "The server leaves out damaged events, as it may: listing them would get them checked.",
      );
    if (!isNameless && requireAllOrNotice(connector, LIST, listing, { wanted: [item], covered }))
      return cutVerdict(item);
    listing.forbidBeyond(covered);
    judgeShown(connector, listing, item);
    try {
      const entries = isNameless ? reply.forms : listing.recordsOf(item);
      const entry = await requireTimes(
        trial,
        LIST,
        { reply, entries, event },
        (asSeries && firstSpanOf(event)) || span,
      );
      if (
        !asSeries &&
        span.location &&
        event.location &&
        !entry.includes(span.location) &&
        entry.includes(event.location)
      )
        throw new Failure(
          `The occurrence of ${span.start} is at the series' place.`,
          span.location,
          reply,
        ).because("A changed occurrence is shown with the series' location.");
    } catch (error) {
      if (isNameless && (error instanceof Unchecked || error instanceof NoDate)) listing.require([item]);
      if (!(error instanceof Unchecked)) throw error;
      unread = error;
    }
  }
  if (unread) throw unread;
  if (event.allDay && connector.uses(LIST, "start")) await forbidDayAfter(trial, item, event);
  if (!asSeries && (spans.length > 1 || event.cancelled)) await listSeries(trial, item, event, spans);
  return spans.length === 1 ? "At the right time." : `${spans.length} occurrences at the right times.`;
}

/** The dates that were struck from a series, each in a window of its own. */
async function listCancelled(trial: Trial, item: Item, event: Event): Promise<string> {
  for (const span of spreadOver(event.cancelled ?? [], CALLS_PER_LIMIT)) {
    const { listing } = await ask(trial, item, span);
    // An entry with no date can only be this one where the window holds no other.
    const isOnlyDate = hasWindow(trial.connector, LIST) && !occursIn(item, span, SLACK_MS);
    const live = listing.recordsOf(item).filter((entry) => !saysCancelled(entry, event));
    if (live.some((entry) => startsAt(listing.reply, entry, event, span) ?? isOnlyDate))
      throw new Failure(
        `The occurrence of ${span.start} is cancelled, and the reply does not say so.`,
        "None, or one marked as cancelled",
        listing.reply,
      ).because(SHOWN_AS_LIVE);
  }
  await readSample(trial, "events", "list");
  return "Left out, or marked as cancelled.";
}

async function listSeries(trial: Trial, item: Item, event: Event, spans: readonly Span[]): Promise<void> {
  const start = Math.min(...[...spans, ...(event.cancelled ?? [])].map((span) => msOf(span.start)));
  const last = msOf(event.occurrences.at(-1)?.end ?? "") + (event.endless ? 0 : AFTER_SERIES_MS);
  const [from, to] = [start, Math.min(last, start + LONGEST_WINDOW_MS)].map((ms) =>
    new Date(ms).toISOString(),
  );
  const window = { start: from ?? "", end: to ?? "" };
  const { listing } = await ask(trial, item, window);
  const isAlone = listing.census.titleSignOf(item)?.items.length === 1;
  if (isAlone) forbidOtherDates(listing.reply, listing.recordsOf(item), event, window);
}

/** At noon in UTC it is that day in nearly every zone. */
async function forbidDayAfter(trial: Trial, item: Item, { occurrences, endless }: Event): Promise<void> {
  const day = occurrences.at(-1)?.end;
  if (!item.quirk || endless || day === undefined) return;
  const { listing } = await ask(trial, item, { start: `${day}T12:00:00Z`, end: `${day}T12:00:00Z` });
  if (listing.shows(item))
    throw new Failure(
      `The event is listed on ${day}, the day after its last.`,
      "An end that is exclusive",
      listing.reply,
    ).because("An all-day event is listed on the day after its last.");
}
