import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { collectionOf, fixedCollection } from "../mapping/collections.js";
import type { Connector } from "../client/connector.js";
import { Census } from "../judges/census.js";
import { DAY_MS, msOf } from "../judges/stamps.js";
import type { Span } from "../judges/times.js";
import type { Values } from "../mapping/placeholders.js";
import type { Setting } from "../mapping/setting.js";
import { mailboxOf } from "../stores/maildir.js";
import { placeOf, subjectOf } from "../mapping/subjects.js";
import { instantOf } from "../mapping/wall-time.js";

/** No time zone is further from UTC. */
const OFFSET_MS = 14 * 3_600_000;
/** Many servers refuse a window of more than a year. */
const WIDE_DAYS = 180;

/** The placeholders for the folder, mailbox, notebook or collection that the item is in. */
export function placeValuesOf(setting: Setting, item: Item): Values {
  const path = placeOf(item);
  if (item.kind === "file") return { path };
  if (item.kind === "mail") return mailboxOf(item);
  if (item.kind !== "note") return collectionOf(setting, subjectOf(item), item);
  const title = setting.manifest.containers("notebook").find(({ uid }) => uid === item.notebookUid)?.title;
  return { "notebook.id": item.notebookUid, "notebook.title": title, "notebook.path": path };
}

/** The placeholders for where and when a list or a search finds the item. */
export function scopeOf(setting: Setting, item: Item): Values {
  const [span] = item.expect.type === "event" ? item.expect.occurrences : [];
  return { ...placeValuesOf(setting, item), ...(span && windowAround(span)) };
}

/** Its edges lie at odd minutes, so that an echo of them cannot pass for an event's times. */
export function windowOf(start: number, end: number): Values {
  const margin = 7 * 60_000;
  return {
    start: instantOf(start - margin),
    end: instantOf(end + margin),
    startDate: instantOf(start - DAY_MS).slice(0, 10),
    endDate: instantOf(end + DAY_MS).slice(0, 10),
  };
}

/** A floating time may be in any zone. */
export function windowAround({ start, end }: Span): Values {
  const slack = start.includes("T") && !start.endsWith("Z") ? OFFSET_MS : 0;
  return windowOf(msOf(start) - slack, msOf(end) + slack);
}

/** The widest window that is asked for. */
export function wideSpanOf({ manifest }: Setting): Span {
  const at = (days: number): string => new Date(msOf(manifest.referenceDate) + days * DAY_MS).toISOString();
  return { start: at(-WIDE_DAYS), end: at(WIDE_DAYS) };
}

export function hasWindow(connector: Connector, operation: Operation): boolean {
  return connector.uses(operation, "start") || connector.uses(operation, "startDate");
}

/** Whether an event has an occurrence within the span, or within `slackMs` of it. */
export function occursIn({ expect }: Item, { start, end }: Span, slackMs = 0): boolean {
  const [from, to] = [msOf(start) - slackMs, msOf(end) + slackMs];
  return (
    expect.type === "event" && expect.occurrences.some((one) => msOf(one.end) > from && msOf(one.start) < to)
  );
}

/** The same for all items that one call of the operation covers. */
export function scopeKeyOf(connector: Connector, operation: Operation, item: Item): string {
  if (fixedCollection(connector, operation) !== undefined) return placeOf(item);
  const values = Object.entries(placeValuesOf(connector.setting, item));
  return JSON.stringify(values.filter(([name]) => connector.uses(operation, name)));
}

/** The items that a call of the operation covers when it is aimed at this one. */
export function coveredWith(connector: Connector, operation: Operation, item: Item): Item[] {
  const key = scopeKeyOf(connector, operation, item);
  const { places } = Census.of(connector.setting.manifest, subjectOf(item));
  return [...places.values()]
    .filter(([first]) => first && scopeKeyOf(connector, operation, first) === key)
    .flat();
}
