import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import { Unchecked, Unreadable } from "../verdict.js";
import type { Check } from "./check.js";
import { mayBeHidden, mustBeMarked } from "./chosen.js";
import { fixedCollection, requireReach } from "../mapping/collections.js";
import type { Connector } from "../client/connector.js";
import { Census } from "../judges/census.js";
import type { Listing } from "../judges/listing.js";
import { DAY_MS, msOf } from "../judges/stamps.js";
import { NoDate } from "../judges/times.js";
import type { Values } from "../mapping/placeholders.js";
import { coveredWith, hasWindow, occursIn, scopeOf, wideSpanOf, windowAround } from "./scopes.js";
import { isEdge, operationOf, subjectOf, type Subject } from "../mapping/subjects.js";
import { some } from "../text.js";
import type { Trial } from "../client/trial.js";
import { askForAll, cutVerdict, judgeShown, listingOf, requireAllOrNotice, requireAnswer } from "./asking.js";
import { requireTimes } from "./event-times.js";
import { commonestWord, queryFor } from "./queries.js";
import { readSample } from "./sample.js";

/** What a search with no window of ours has to cover, after the reference date. */
const NEAR_DAYS = 21;

export function searchChecks(connector: Connector, subject: Subject, items: readonly Item[]): Check[] {
  const operation = operationOf(subject, "search");
  if (!connector.maps(operation)) return [];
  return items
    .filter((item) => item.marker ?? item.source)
    .filter((item) => (!mayBeHidden(item) || mustBeMarked(item)) && queryFor(connector, item) !== "")
    .map((item) => ({ id: `${operation}/${item.id}`, run: (trial) => search(trial, item) }));
}

/** A search with more hits than a server may give. */
export function manyHitsChecks(connector: Connector, subject: Subject): Check[] {
  const operation = operationOf(subject, "search");
  return connector.maps(operation)
    ? [{ id: `${operation}/many-hits`, run: (trial) => findMany(trial, subject) }]
    : [];
}

async function search(trial: Trial, item: Item): Promise<string> {
  const { connector } = trial;
  const [subject, { expect }] = [subjectOf(item), item];
  const operation = operationOf(subject, "search");
  requireReach(connector, operation, item);
  const queries = [queryFor(connector, item), ...(("foundBy" in expect && expect.foundBy) || [])];
  for (const query of queries) {
    const [listing, hits] = await ask(trial, subject, query, scopeOf(connector.setting, item));
    judgeShown(connector, listing, item);
    if (expect.type === "event") await forbidWrongTimes(trial, listing, item, expect);
    if (mayBeHidden(item)) {
      await readSample(trial, subject, "search");
      return `Left out, or marked as ${expect.type === "event" ? "cancelled" : "deleted"}.`;
    }
    const isCut = requireAllOrNotice(connector, operation, listing, { wanted: [item], covered: hits });
    listing.forbidBeyond([item, ...hits]);
    if (isCut) return cutVerdict(item);
  }
  return `Found by ${some(queries)}.`;
}

/** A hit need not say when the event is, but must not give a wrong time. A series may be given at any date. */
async function forbidWrongTimes(
  trial: Trial,
  listing: Listing,
  item: Item,
  event: ExpectOf<"event">,
): Promise<void> {
  const [span, ...more] = event.occurrences;
  const entries = listing.recordsOf(item);
  if (
    !span ||
    more.length > 0 ||
    event.endless ||
    event.seriesStart ||
    event.cancelled ||
    entries.length === 0
  )
    return;
  await requireTimes(trial, "events.search", { reply: listing.reply, entries, event }, span).catch(
    (error: unknown) => {
      if (!(error instanceof Unreadable || error instanceof NoDate)) throw error;
    },
  );
}

async function findMany(trial: Trial, subject: Subject): Promise<string> {
  const { connector } = trial;
  const { setting } = connector;
  const operation = operationOf(subject, "search");
  const fixed = fixedCollection(connector, operation);
  const start = setting.manifest.referenceDate;
  const span = hasWindow(connector, operation)
    ? wideSpanOf(setting)
    : { start, end: new Date(msOf(start) + NEAR_DAYS * DAY_MS).toISOString() };
  const isFindable = (item: Item): boolean =>
    !mayBeHidden(item) &&
    !(isEdge(item) && item.marker) &&
    (subject !== "events" || occursIn(item, span, -DAY_MS));
  const [[first] = []] = [...Census.of(setting.manifest, subject).places]
    .filter(([place]) => (fixed ?? place) === place)
    .map(([, items]) => items.filter(isFindable))
    .sort((a, b) => b.length - a.length);
  const findable = first ? coveredWith(connector, operation, first).filter(isFindable) : [];
  const [query, wanted] = commonestWord(connector, findable) ?? [];
  if (!first || !query || !wanted)
    throw new Unchecked(`No word finds ordinary ${subject}. The preset base has some.`).because(
      "No word finds an ordinary seeded item: add the preset base.",
    );
  if (wanted.length < 2)
    throw new Unchecked(
      `No word finds several of the seeded ${subject}. A larger preset may have one.`,
    ).because("No word finds several seeded items: add the preset large.");
  const [listing, hits] = await ask(trial, subject, query, {
    ...scopeOf(setting, first),
    ...windowAround(span),
  });
  const isCut = requireAllOrNotice(connector, operation, listing, { wanted, covered: hits });
  return `${listing.among(wanted).length} of ${wanted.length} hits for "${query}"${isCut ? ", and says so" : ""}.`;
}

/** Gives the reply, and every item that has the query anywhere. */
async function ask(trial: Trial, subject: Subject, query: string, scope: Values): Promise<[Listing, Item[]]> {
  const { connector } = trial;
  const operation = operationOf(subject, "search");
  const census = Census.of(connector.setting.manifest, subject);
  const fold = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const word = fold(query);
  const hits = census.items.filter((item) =>
    fold(`${item.marker ?? ""} ${item.path} ${census.textOf(item)}`).includes(word),
  );
  const reply = await askForAll(trial, operation, { ...scope, query }, hits.length);
  return [listingOf(connector, operation, requireAnswer(reply, operation)), hits];
}
