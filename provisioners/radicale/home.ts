import { McptestError } from "../../core/support/errors.js";
import { HttpClient, basicAuth } from "../../core/support/http.js";
import type { Context } from "../../core/engine/provisioner.js";
import {
  XML_HEADERS,
  elementsOf,
  hasType,
  parseMultistatus,
  propfind,
  textOf,
  type DavEntry,
} from "../../core/support/webdav.js";
import type { RadicaleSettings } from "./settings.js";

export const CALDAV = "urn:ietf:params:xml:ns:caldav";
export const CARDDAV = "urn:ietf:params:xml:ns:carddav";

/** Radicale's listen queue holds five, and a burst past that stalls for seconds. */
export const AT_ONCE = 4;

/** An ETag or a listing makes Radicale read every item, and any request waits for a load that is under way. */
const GRACE_MS_PER_ITEM = 10;

export interface LiveCollection {
  readonly name: string;
  readonly href: string;
  readonly kind: "calendar" | "addressbook" | "other";
  /** It covers the items and the properties. The ctag does not: in Radicale 3.9 it is the sync token. */
  readonly etag: string;
  /** Another user's collection, which Radicale maps into this home. A write would reach their data. */
  readonly shared: boolean;
}

const CHEAP_PROPERTIES = ["{DAV:}resourcetype", "{DAV:}owner"];
const COLLECTION_PROPERTIES = [...CHEAP_PROPERTIES, "{DAV:}getetag"];

export function collectionOf(entry: DavEntry): LiveCollection {
  return {
    name: entry.name,
    href: entry.href,
    kind: hasType(entry, `{${CALDAV}}calendar`)
      ? "calendar"
      : hasType(entry, `{${CARDDAV}}addressbook`)
        ? "addressbook"
        : "other",
    etag: textOf(entry, "{DAV:}getetag") ?? "",
    shared: elementsOf(entry.properties.get("{DAV:}owner")).length === 0,
  };
}

/** Reads the test user's home, `/USER/`. No path outside it is ever built. */
export class Home {
  private client: HttpClient;

  private constructor(
    private readonly usualClient: HttpClient,
    private readonly user: string,
  ) {
    this.client = usualClient;
  }

  static async open(settings: RadicaleSettings, context: Context, password = context.secret): Promise<Home> {
    const { user, timeoutMs } = context;
    const explain = ({ status }: { status: number }, request: string): McptestError | undefined => {
      if (status === 401) {
        return new McptestError(
          "login",
          `Radicale at ${settings.url} rejected the login "${user}" (401).`,
          `\`mcptest recreate\` repairs its line in ${settings.htpasswd}. If that does not help, the server ` +
            "may read another file or expect another hash. Check htpasswd_filename and htpasswd_encryption.",
        );
      }
      const hint = {
        403: "Check Radicale's [rights], and that its storage folder is writable.",
        500:
          "See Radicale's log. A hash of another kind than htpasswd_encryption does this: set `radicale.hash`. " +
          "So does `autodetect`, if the htpasswd had no bcrypt or argon2 line when Radicale started: restart it.",
      }[status];
      return hint
        ? new McptestError("server", `Radicale answered ${request} with ${status}.`, hint)
        : undefined;
    };
    const trust = await settings.trust?.();
    const service = { name: "Radicale", url: settings.url, trust, timeoutMs, explain };
    return new Home(new HttpClient({ ...service, headers: basicAuth(user, password) }, context), user);
  }

  get http(): HttpClient {
    return this.client;
  }

  /** Gives each request the time that a home with so many items needs. */
  allowFor(items: number): void {
    const graceMs = 1000 * Math.floor((items * GRACE_MS_PER_ITEM) / 1000);
    this.client = this.usualClient.withTimeout(this.usualClient.service.timeoutMs + graceMs);
  }

  pathOf(collection?: string, item = ""): string {
    const folder = collection === undefined ? "" : `${encodeURIComponent(collection)}/`;
    return `${this.user}/${folder}${encodeURIComponent(item)}`;
  }

  async collections({ withEtags = true } = {}): Promise<LiveCollection[]> {
    const properties = withEtags ? COLLECTION_PROPERTIES : CHEAP_PROPERTIES;
    const listing = await propfind(this.http, this.pathOf(), 1, properties);
    if (listing?.self.name !== this.user) {
      throw new McptestError(
        "server",
        `Radicale has no home for "${this.user}" at ${this.http.urlOf(this.pathOf())}.`,
        "Set `radicale.url` to the server's root, with its path prefix if it has one.",
      );
    }
    return listing.children.map(collectionOf);
  }

  async collection(name: string): Promise<LiveCollection | undefined> {
    const listing = await propfind(this.http, this.pathOf(name), 0, COLLECTION_PROPERTIES);
    return listing && collectionOf(listing.self);
  }

  /** The ETag of each item, by name. A REPORT is up to 40 times faster than a PROPFIND on Radicale 3.1. */
  async items({ name, kind }: LiveCollection): Promise<Map<string, string>> {
    if (kind === "other") return new Map();
    const [query, namespace] =
      kind === "calendar" ? ["calendar-query", CALDAV] : ["addressbook-query", CARDDAV];
    const { body } = await this.http.send({
      method: "REPORT",
      path: this.pathOf(name),
      headers: { ...XML_HEADERS, depth: "1" },
      body: `<${query} xmlns="${namespace}"><prop xmlns="DAV:"><getetag/></prop></${query}>`,
      expect: [207],
    });
    const entries = parseMultistatus(this.http, body);
    return new Map(entries.map((entry) => [entry.name, textOf(entry, "{DAV:}getetag") ?? ""]));
  }
}
