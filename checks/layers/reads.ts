import { posix } from "node:path";
import type { Item } from "../../core/manifest-schema.js";
import type { Operation } from "../../provisioners/connector-operations.js";
import { Failure, Unchecked, type Check } from "../check.js";
import type { Connector } from "../connector.js";
import { windowOf } from "../drafts.js";
import { judgeFile } from "../judges/content.js";
import { forbidItems, passagesOf, requireItems, requirePassages, shows } from "../judges/items.js";
import { DAY_MS, requireSpan } from "../judges/times.js";
import type { Values } from "../placeholders.js";
import { mailboxOf } from "../stores/maildir.js";
import { folderOf, isEdge, itemsOf, operationOf, signsOf, titleOf, type Subject } from "../subjects.js";
import { leavesOf } from "../text.js";
import { USUAL_LIMIT, type Trial } from "../trial.js";

const CAP_NOTICE = String.raw`\b([Tt]runcated|[Cc]apped|[Nn]arrow|[Mm]ore results|[Ll]imited to|has_?[Mm]ore"?: ?true)`;
const MOST_OCCURRENCES = 12;

/** The placeholders for the place where a list or a search finds the item. */
export function scopeOf(item: Item): Values {
  if (item.kind === "file") return { path: folderOf(item.path) };
  if (item.kind === "mail") return mailboxOf(item.path);
  if (item.kind === "note") {
    const path = item.path.slice(0, -item.title.length - 1);
    return { "notebook.id": item.notebookUid, "notebook.title": posix.basename(path), "notebook.path": path };
  }
  const [span] = item.expect.type === "event" ? item.expect.occurrences : [];
  return span ? windowOf(Date.parse(span.start), Date.parse(span.end)) : {};
}

export async function addressOf(trial: Trial, operation: Operation, item: Item): Promise<Values> {
  const { connector } = trial;
  const live = ["item.etag", ...(item.kind === "file" ? ["item.id", "item.uid"] : [])].some((name) =>
    connector.uses(operation, name),
  );
  return (await trial.store(connector.subjectOf(operation))).addressOf(item, live);
}

export function readVerbsOf(connector: Connector, subject: Subject): ("read" | "list" | "search")[] {
  return (["read", "list", "search"] as const).filter((verb) => connector.maps(operationOf(subject, verb)));
}

export function readable(connector: Connector): Subject[] {
  return connector.subjects.filter((subject) => readVerbsOf(connector, subject).length > 0);
}

function searchesTitles(connector: Connector, subject: Subject): boolean {
  const usual = subject === "files" || subject === "contacts" ? "title" : "text";
  return (connector.mappingsOf(operationOf(subject, "search"))[0]?.matches ?? usual) === "title";
}

/** An ordinary item, which every connector has to find. */
export function sampleOf({ setting }: Connector, subject: Subject): Item {
  const sample = itemsOf(setting.manifest, subject).find(
    (item) =>
      item.marker &&
      !isEdge(item) &&
      !mayBeHidden(item) &&
      (subject !== "files" || item.mediaType === "text/plain"),
  );
  if (!sample) throw new Unchecked(`The manifest has no plain item among its ${subject}.`);
  return sample;
}

/** The one call that should show the sample. */
export async function sampleCall(trial: Trial, subject: Subject): Promise<[Operation, Values, Item]> {
  const { connector } = trial;
  const [verb] = readVerbsOf(connector, subject);
  if (!verb) throw new Unchecked(`No operation reads ${subject}.`);
  const [operation, item] = [operationOf(subject, verb), sampleOf(connector, subject)];
  if (verb === "read") return [operation, await addressOf(trial, operation, item), item];
  return [operation, { ...scopeOf(item), query: queryFor(connector, subject, item) }, item];
}

export async function readSample(trial: Trial, subject: Subject): Promise<string> {
  const [operation, inputs, item] = await sampleCall(trial, subject);
  requireItems(await trial.answer(operation, inputs), [item]);
  return `${operation} shows ${item.id}.`;
}

/** A check for each of these items and each operation that reads it. */
export function itemChecks(connector: Connector, subject: Subject, items: readonly Item[]): Check[] {
  const marked = items.filter(({ marker }) => marker);
  const each = (verb: "read" | "list" | "search", chosen: readonly Item[], judge: typeof read): Check[] => {
    const operation = operationOf(subject, verb);
    if (!connector.maps(operation)) return [];
    return chosen.map((item) => ({
      id: `${operation}/${item.id}`,
      run: (trial) => judge(trial, subject, item),
    }));
  };
  const firstOfEachScope = new Map(items.toReversed().map((item) => [JSON.stringify(scopeOf(item)), item]));
  return [
    ...(subject === "events"
      ? each("list", marked, listEvent)
      : each("list", [...firstOfEachScope.values()].reverse(), list)),
    ...each(
      "search",
      marked.filter((item) => !mayBeHidden(item) && (searchesTitles(connector, subject) || isIndexed(item))),
      search,
    ),
    ...each("read", subject === "files" ? items : marked, read),
  ];
}

/** Many servers leave these out unless they are asked for. */
function mayBeHidden({ expect }: Item): boolean {
  return "status" in expect && ["COMPLETED", "CANCELLED"].includes(expect.status);
}

/** No search has to find a marker that is in a picture, a sound, an archive or an encrypted file. */
function isIndexed({ kind, expect, marker = "" }: Item): boolean {
  if (kind !== "file") return true;
  const isEncrypted = "password" in expect && expect.password !== undefined;
  return !isEncrypted && passagesOf(expect).some((passage) => passage.includes(marker));
}

function queryFor(connector: Connector, subject: Subject, item: Item): string {
  if (!searchesTitles(connector, subject)) return item.marker ?? "";
  const title = subject === "files" ? posix.parse(item.path).name : titleOf(item);
  const [longest = title] = title.split(/[^\p{L}\p{N}]+/u).sort((a, b) => b.length - a.length);
  return longest === titleOf(item) ? longest.slice(0, -1) : longest;
}

async function read(trial: Trial, subject: Subject, item: Item): Promise<string> {
  const operation = operationOf(subject, "read");
  const address = await addressOf(trial, operation, item);
  if (subject === "files")
    return judgeFile(await trial.call(operation, address, item.mediaType), item, trial.connector);
  const reply = await trial.answer(operation, address);
  requirePassages(reply, passagesOf(item.expect));
  const [span] = item.expect.type === "event" ? item.expect.occurrences : [];
  if (span && item.expect.type === "event") requireSpan(reply, signsOf(item), item.expect, span);
  return "The text.";
}

async function search(trial: Trial, subject: Subject, item: Item): Promise<string> {
  const query = queryFor(trial.connector, subject, item);
  const reply = await trial.answer(operationOf(subject, "search"), { ...scopeOf(item), query });
  const all = itemsOf(trial.connector.setting.manifest, subject);
  const hits = new Set(
    all.filter((one) => leavesOf(one).join("\n").toLowerCase().includes(query.toLowerCase())),
  );
  requireItems(reply, [item]);
  forbidItems(
    reply,
    all.filter((one) => !hits.has(one)),
    [...hits],
  );
  return `Found by "${query}".`;
}

/** The whole folder, notebook or collection that the item is in. */
async function list(trial: Trial, subject: Subject, item: Item): Promise<string> {
  const { connector } = trial;
  const operation = operationOf(subject, "list");
  const scope = scopeOf(item);
  const used = Object.keys(scope).filter((name) => connector.uses(operation, name));
  const all = itemsOf(connector.setting.manifest, subject);
  const inScope = all.filter((one) => used.every((name) => scopeOf(one)[name] === scope[name]));
  const wanted = inScope.filter((one) => !mayBeHidden(one));
  const reply = await trial.answer(operation, scope);
  // A list of a folder or a notebook may go on into those below it.
  if (subject === "mail")
    forbidItems(
      reply,
      all.filter((one) => !inScope.includes(one)),
      inScope,
    );
  const cap = connector.mappingsOf(operation)[0]?.cap;
  const asked = connector.uses(operation, "limit") ? (cap ?? USUAL_LIMIT) : undefined;
  const most = asked ?? cap ?? Infinity;
  const shown = inScope.filter((one) => shows(reply, one)).length;
  if (inScope.length <= most || shown < most) requireItems(reply, wanted);
  else if (
    !asked &&
    shown < wanted.length &&
    !new RegExp(connector.config.capText ?? CAP_NOTICE, "u").test(reply.text)
  )
    throw new Failure(
      `The list ends at ${shown} of ${wanted.length} and does not say so.`,
      "A notice that fits `capText`",
    );
  return `${shown} of ${inScope.length} items.`;
}

/** Each occurrence, in a window of its own. */
async function listEvent(trial: Trial, _: Subject, item: Item): Promise<string> {
  const { connector } = trial;
  const { manifest } = connector.setting;
  const event = manifest.expect(item.id, "event");
  const spans = event.occurrences.slice(0, MOST_OCCURRENCES);
  const hasWindow = connector.uses("events.list", "start") || connector.uses("events.list", "startDate");
  let unread: Unchecked | undefined;
  for (const span of spans) {
    const [start, end] = [Date.parse(span.start), Date.parse(span.end)];
    const reply = await trial.answer("events.list", windowOf(start, end));
    if (mayBeHidden(item) && !shows(reply, item))
      throw new Unchecked("The server leaves cancelled events out.");
    requireItems(reply, [item]);
    const isFar = ({ expect }: Item): boolean =>
      expect.type === "event" &&
      !expect.endless &&
      expect.occurrences.every(
        (other) => Date.parse(other.end) < start - 3 * DAY_MS || Date.parse(other.start) > end + 3 * DAY_MS,
      );
    const events = manifest.ofKind("event");
    if (hasWindow)
      forbidItems(
        reply,
        events.filter(isFar),
        events.filter((one) => !isFar(one)),
      );
    try {
      requireSpan(
        reply,
        signsOf(item),
        event,
        connector.config.recurrence === "series" ? (spans[0] ?? span) : span,
      );
    } catch (error) {
      if (!(error instanceof Unchecked)) throw error;
      unread = error;
    }
  }
  if (unread) throw unread;
  if (spans.length === 0) throw new Unchecked("The event has no occurrence.");
  return spans.length === 1 ? "At the right time." : `${spans.length} occurrences at the right times.`;
}
