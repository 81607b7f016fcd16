import { randomUUID } from "node:crypto";
import { unescape } from "node:querystring";
import { z } from "zod";
import { Refusal } from "../refusal.js";
import type { Call } from "../tool.js";
import { elementsIn, parseXml, textIn } from "../xml.js";
import { Dav, encodePath, namesIn } from "./client.js";

const CALDAV = "urn:ietf:params:xml:ns:caldav";
const KINDS = {
  calendar: {
    section: "calendar_paths",
    namespace: CALDAV,
    data: "calendar-data",
    type: "text/calendar",
    extension: "ics",
  },
  addressbook: {
    section: "addressbook_paths",
    namespace: "urn:ietf:params:xml:ns:carddav",
    data: "address-data",
    type: "text/vcard",
    extension: "vcf",
  },
};
const XML = { "content-type": "application/xml; charset=utf-8", depth: "1" };

export interface Collection {
  readonly path: string;
  readonly name: string;
  /** VEVENT, VTODO and so on. Empty for an address book. */
  readonly components: string[];
}

export interface Resource {
  readonly path: string;
  readonly data: string;
}

/** A user's calendars or address books in Radicale. Paths are URL paths, as the server gives them. */
export class Collections {
  private readonly dav: Dav;
  private readonly origin: string;
  private readonly homes: string[];

  constructor(
    private readonly kind: keyof typeof KINDS,
    call: Call,
  ) {
    this.origin = new URL(call.shared("radicale_url", z.url())).origin;
    this.homes = call.own(KINDS[kind].section, z.array(z.string()));
    this.dav = new Dav("Radicale", this.origin, call.own("radicale_users", z.string()), call);
  }

  async list(): Promise<Collection[]> {
    const body = `<propfind xmlns="DAV:" xmlns:c="${CALDAV}"><prop>
      <resourcetype/><displayname/><c:supported-calendar-component-set/></prop></propfind>`;
    const answers = await Promise.all(this.homes.map((home) => this.send("PROPFIND", home, XML, body)));
    return answers
      .flatMap(({ data }) => elementsIn(parseXml(data), "response"))
      .filter((entry) => elementsIn(entry, this.kind).length > 0)
      .map((entry) => ({
        path: textIn(entry, "href"),
        name: textIn(entry, "displayname"),
        components: elementsIn(entry, "comp").flatMap(({ attribs }) => attribs.name ?? []),
      }))
      .sort((a, b) => a.path.localeCompare(b.path));
  }

  /** The XML for one collection, or for each. It can be large, so a thread parses it. */
  async report(only: string | undefined, filter = ""): Promise<string[]> {
    const { namespace, data } = KINDS[this.kind];
    const body = `<${this.kind}-query xmlns="${namespace}" xmlns:d="DAV:">
      <d:prop><${data}/></d:prop>${filter}</${this.kind}-query>`;
    const reports: string[] = [];
    for (const path of only === undefined ? (await this.list()).map((one) => one.path) : [only])
      reports.push((await this.send("REPORT", path, XML, body)).data);
    return reports;
  }

  /** @param begins The component that the item must have. */
  async read(path: string, begins: string): Promise<Resource & { etag: string }> {
    // A PUT or DELETE would take a whole collection too.
    if (await this.is("collection", path)) throw new Refusal(`"${path}" is a collection, not an item.`);
    const { data, etag } = await this.send("GET", path);
    if (!new RegExp(`^BEGIN:${begins}\\s`, "im").test(data))
      throw new Refusal(`"${path}" holds no ${begins}.`);
    return { path, data, etag };
  }

  async create(collection: string, dataFor: (uid: string) => string): Promise<string> {
    // A PUT straight into the home would make a new collection.
    if (!(await this.is(this.kind, collection))) throw new Refusal(`"${collection}" is no ${this.kind}.`);
    const uid = randomUUID();
    const path = `${collection.replace(/\/$/, "")}/${uid}.${KINDS[this.kind].extension}`;
    await this.put(path, dataFor(uid), { "if-none-match": "*" });
    return path;
  }

  async update(path: string, begins: string, change: (data: string) => string): Promise<void> {
    const { data, etag } = await this.read(path, begins);
    await this.put(path, change(data), { "if-match": etag });
  }

  async delete(path: string, begins: string): Promise<void> {
    await this.send("DELETE", path, { "if-match": (await this.read(path, begins)).etag });
  }

  private async is(type: string, path: string): Promise<boolean> {
    const body = `<propfind xmlns="DAV:"><prop><resourcetype/></prop></propfind>`;
    const { data } = await this.send("PROPFIND", path, { ...XML, depth: "0" }, body);
    return elementsIn(parseXml(data), type).length > 0;
  }

  private put(path: string, data: string, condition: Record<string, string>): Promise<unknown> {
    return this.send(
      "PUT",
      path,
      { "content-type": `${KINDS[this.kind].type}; charset=utf-8`, ...condition },
      data,
    );
  }

  private send(
    method: string,
    path: string,
    headers: Record<string, string> = {},
    data?: string,
  ): Promise<{ data: string; etag: string }> {
    const names = namesIn(unescape(path));
    if (!this.homes.some((home) => namesIn(unescape(home)).every((name, index) => name === names[index])))
      throw new Refusal(`"${path}" is not in the user's home.`);
    const url = `${this.origin}/${encodePath(names)}${path.endsWith("/") ? "/" : ""}`;
    return this.dav.ask(`item "${path}"`, async (client, signal) => {
      const response = await client.customRequest("", { url, method, headers, data, signal });
      return { data: await response.text(), etag: response.headers.get("etag") ?? "" };
    });
  }
}
