import { posix } from "node:path";
import { messageOf } from "../../core/support/errors.js";
import type { HttpClient } from "../../core/support/http.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import type { Item } from "../../core/manifest/schema.js";
import { encodePath } from "../../core/support/paths.js";
import { XML_HEADERS, parseMultistatus, textOf, xmlElement } from "../../core/support/webdav.js";
import type { Values } from "../placeholders.js";
import { unfold } from "../text.js";
import { fieldsOf, serialize, type DavSubject } from "./dav-fields.js";
import type { Fields, Store, Stored } from "./store.js";

const CALDAV = "{urn:ietf:params:xml:ns:caldav}";
const CARDDAV = "{urn:ietf:params:xml:ns:carddav}";
const CALENDAR = {
  query: `${CALDAV}calendar-query`,
  data: `${CALDAV}calendar-data`,
  extension: ".ics",
  type: "text/calendar",
};
const ADDRESS_BOOK = {
  query: `${CARDDAV}addressbook-query`,
  data: `${CARDDAV}address-data`,
  extension: ".vcf",
  type: "text/vcard",
};

/** Events, tasks or contacts in one collection. */
export class DavStore implements Store {
  readonly label: string;
  private readonly format: typeof CALENDAR;

  /** @param http Its URL is the test user's home. */
  constructor(
    private readonly subject: DavSubject,
    private readonly http: HttpClient,
    private readonly collection: string,
  ) {
    this.label = `${collection} in ${http.service.name}`;
    this.format = subject === "contacts" ? ADDRESS_BOOK : CALENDAR;
  }

  async addressOf(item: Item, live: boolean): Promise<Values> {
    const etag = live ? (await this.fetch(item)).headers.etag : undefined;
    return this.address(item.path, "uid" in item ? item.uid : undefined, etag);
  }

  fetch({ path }: Item): Promise<HttpResponse> {
    return this.http.send({ method: "GET", path: encodePath(path), expect: [200] });
  }

  plant(marker: string, fields: Fields): Promise<void> {
    return this.put(marker, serialize(this.subject, marker, fields));
  }

  /** From the server's own text, so that it gets no time zone that it does not have already. */
  async copy(item: Item, marker: string): Promise<void> {
    const data = unfold((await this.fetch(item)).body.toString())
      .replace(/^UID[;:].*/gm, `UID:${marker}`)
      .replaceAll(item.marker ?? marker, marker);
    const isNamedByUid = "uid" in item && posix.parse(item.path).name === item.uid;
    await this.put(isNamedByUid ? marker : `not-the-uid-${marker}`, data);
  }

  async find(marker: string): Promise<Stored[]> {
    const { query, data } = this.format;
    const { body } = await this.http.send({
      method: "REPORT",
      path: `${encodePath(this.collection)}/`,
      headers: { ...XML_HEADERS, depth: "1" },
      body: xmlElement(query, xmlElement("{DAV:}prop", xmlElement("{DAV:}getetag") + xmlElement(data))),
      expect: [207],
    });
    return parseMultistatus(this.http, body).flatMap((entry) => {
      const text = textOf(entry, data) ?? "";
      if (!unfold(text).includes(marker)) return [];
      const fields = this.read(text);
      const path = `${this.collection}/${entry.name}`;
      return [{ address: this.address(path, fields.uid, textOf(entry, "{DAV:}getetag")), fields }];
    });
  }

  async remove({ address }: Stored): Promise<void> {
    const path = encodePath(`${this.collection}/${String(address["item.name"])}`);
    await this.http.send({ method: "DELETE", path, expect: [200, 204, 404] });
  }

  /** What a connector has damaged is a finding about it, and no error of ours. */
  private read(text: string): Fields {
    try {
      return fieldsOf(this.subject, text);
    } catch (error) {
      return { unreadable: messageOf(error) };
    }
  }

  private async put(name: string, body: string): Promise<void> {
    const { extension, type } = this.format;
    await this.http.send({
      method: "PUT",
      path: encodePath(`${this.collection}/${name}${extension}`),
      headers: { "content-type": `${type}; charset=utf-8`, "if-none-match": "*" },
      body,
      // 412 answers the repeat of a request that had arrived.
      expect: [201, 412],
    });
  }

  private address(path: string, uid: string | undefined, etag: string | undefined): Values {
    const url = this.http.urlOf(encodePath(path));
    return {
      "item.id": uid,
      "item.uid": uid,
      "item.name": posix.basename(path),
      "item.path": new URL(url).pathname,
      "item.url": url,
      "item.etag": etag,
    };
  }
}
