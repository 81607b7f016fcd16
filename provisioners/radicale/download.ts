import type { Stored } from "../../core/engine/store.js";
import { mapLimited } from "../../core/support/concurrency.js";
import { McptestError } from "../../core/support/errors.js";
import { sha256 } from "../../core/support/hash.js";
import { Progress } from "../../core/support/progress.js";
import type { Reporter } from "../../core/support/reporter.js";
import { XML_HEADERS, parseMultistatus, textOf, type DavEntry } from "../../core/support/webdav.js";
import { escapeXml } from "../../core/support/xml.js";
import { AT_ONCE, CALDAV, CARDDAV, type Home, type LiveCollection } from "./home.js";

export interface StoredItem {
  readonly name: string;
  readonly etag: string;
  readonly content: Buffer;
}

interface Options {
  /** Leaves out an item that is gone, which is otherwise an error. */
  readonly mayVanish?: boolean;
}

const ITEMS_PER_REPORT = 250;

const VOCABULARY = {
  calendar: { query: "calendar-multiget", namespace: CALDAV, data: "calendar-data" },
  addressbook: { query: "addressbook-multiget", namespace: CARDDAV, data: "address-data" },
};

/** The bytes that a GET of each item would give, in batches that take one request each. */
export async function* download(
  home: Home,
  reporter: Reporter,
  collection: LiveCollection,
  names: readonly string[],
  options: Options = {},
): AsyncIterable<StoredItem[]> {
  const progress = new Progress(reporter, `Radicale: reading ${collection.name}, item`, names.length);
  for (let start = 0; start < names.length; start += ITEMS_PER_REPORT) {
    const batch = names.slice(start, start + ITEMS_PER_REPORT);
    const reported = batch.length > 1 ? await multiget(home, collection, batch) : [];
    const byName = new Map(reported.map((item) => [item.name, item]));
    const items = await mapLimited(
      batch,
      AT_ONCE,
      async (name) => byName.get(name) ?? (await get(home, collection, name, options)),
    );
    yield items.filter((item) => item !== undefined);
    progress.advance(batch.length);
  }
}

export async function get(
  home: Home,
  collection: Pick<LiveCollection, "name">,
  name: string,
  { mayVanish }: Options,
): Promise<StoredItem | undefined> {
  const path = home.pathOf(collection.name, name);
  const { status, headers, body } = await home.http.send({
    method: "GET",
    path,
    expect: mayVanish ? [200, 404] : [200],
  });
  return status === 200 ? { name, etag: headers.etag ?? "", content: body } : undefined;
}

export function storedOf(
  collection: Pick<LiveCollection, "name">,
  { name, etag, content }: StoredItem,
): Stored {
  const kind =
    content.indexOf("BEGIN:VCARD") === 0 ? "contact" : content.includes("\nBEGIN:VTODO") ? "task" : "event";
  return { kind, path: `${collection.name}/${name}`, etag, bytes: content };
}

/** XML does not carry every character as it is, so this gives only the items that their ETag proves exact. */
async function multiget(home: Home, collection: LiveCollection, names: string[]): Promise<StoredItem[]> {
  if (collection.kind === "other") return [];
  const { query, namespace, data } = VOCABULARY[collection.kind];
  const hrefs = names.map(
    (name) => `<d:href>${escapeXml(collection.href + encodeURIComponent(name))}</d:href>`,
  );
  const { body } = await home.http.send({
    method: "REPORT",
    path: home.pathOf(collection.name),
    headers: XML_HEADERS,
    body: `<${query} xmlns="${namespace}" xmlns:d="DAV:"><d:prop><d:getetag/><${data}/></d:prop>${hrefs.join("")}</${query}>`,
    expect: [207],
    download: true,
  });
  let entries: DavEntry[] = [];
  try {
    entries = parseMultistatus(home.http, body);
  } catch (error) {
    // Radicale 3.1 passes an item's control characters on, which XML forbids.
    if (!(error instanceof McptestError)) throw error;
  }
  return entries.flatMap((entry) => {
    const etag = textOf(entry, "{DAV:}getetag") ?? "";
    const content = Buffer.from((textOf(entry, `{${namespace}}${data}`) ?? "").replace(/\r?\n/g, "\r\n"));
    return etag === `"${sha256(content)}"` ? [{ name: entry.name, etag, content }] : [];
  });
}
