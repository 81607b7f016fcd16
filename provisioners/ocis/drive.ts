import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Stored } from "../../core/engine/store.js";
import { McptestError } from "../../core/support/errors.js";
import type { HttpClient } from "../../core/support/http.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import type { ItemOf } from "../../core/manifest/schema.js";
import { assertContained, encodePath } from "../../core/support/paths.js";
import { hasType, propfind, textOf, type DavEntry, type Listing } from "../../core/support/webdav.js";
import { drivePath, encodeId } from "./settings.js";

/** A request keeps the server's processor busy, so more at once gains nothing, and would hold up its other users. */
export const AT_ONCE = 4;

export const OC = "{http://owncloud.org/ns}";
/** A server with a content extractor writes these itself, some time after an upload. */
const EXTRACTED = ["audio", "image", "location", "photo"].map((name) => OC + name);
const PROPERTIES = [
  ...["resourcetype", "getetag", "getcontentlength", "getlastmodified", "lockdiscovery"].map(
    (name) => `{DAV:}${name}`,
  ),
  ...["checksums", "fileid", "favorite", "tags", "owner-display-name"].map((name) => OC + name),
  ...EXTRACTED,
];
const TOO_EARLY = 425;
const NO_PARENT = 409;
const LOCKED = 423;
/** Answers about one item's name, size or type. OpenCloud's posix driver has 403 for names such as db.flock. */
const REFUSING = [400, 403, 413, 414, 415, 422];

/** Why the server would not take an item. Undefined where it did. */
export type Refused = string | undefined;
export const NO_FOLDER = "its folder is missing (409)";

/** WebDAV shows no finer time. */
export const wholeSeconds = (instant: string): number => Math.floor(Date.parse(instant) / 1000);

export interface Entry {
  readonly path: string;
  readonly id: string;
  readonly isFolder: boolean;
  /** Undefined unless it is a favourite or has tags. */
  readonly labels: { readonly favorite?: string; readonly tags?: string } | undefined;
  readonly hasExtractedMetadata: boolean;
  /** The token of its WebDAV lock. */
  readonly lock: string | undefined;
  readonly etag: string;
  readonly size: number;
  readonly modified: number;
  /** An empty file has none. */
  readonly sha1: string | undefined;
}

/** With no `modified`, the server takes its own time. */
type Upload = Pick<ItemOf<"file">, "path" | "sha1"> & { readonly modified?: string };

export interface Version {
  readonly name: string;
  readonly modified: number;
}

export interface Folder {
  readonly etag: string;
  readonly entries: readonly Entry[];
  readonly lock: string | undefined;
  /** The display name of its owner, where the server gives one. */
  readonly owner: string | undefined;
}

/** The test user's personal drive. Paths are relative to it, and "" is its root. */
export class Drive {
  constructor(
    readonly http: HttpClient,
    readonly id: string,
    private readonly signal: AbortSignal,
  ) {}

  async list(path: string): Promise<Folder | undefined> {
    const listing = await this.finished(path, 1);
    return listing && toFolder(path, listing);
  }

  async stat(path: string): Promise<Entry | undefined> {
    const listing = await this.finished(path, 0);
    return listing && toEntry(path, listing.self);
  }

  /** Waits for uploads that the server is still finishing. */
  private async finished(path: string, depth: 0 | 1): Promise<Listing | undefined> {
    const deadline = Date.now() + this.http.service.timeoutMs;
    for (let waitMs = 10; ; waitMs = Math.min(waitMs * 2, 1000)) {
      const listing = await propfind(this.http, this.urlPath(path), depth, PROPERTIES);
      const unfinished =
        listing && [listing.self, ...listing.children].find(({ failures }) => failures.includes(TOO_EARLY));
      if (!unfinished) return listing;
      if (Date.now() > deadline) {
        throw new McptestError(
          "server",
          `${this.http.service.name} has not finished processing the upload "${unfinished.name}" (425).`,
          "Check its postprocessing service, or raise `timeout`.",
        );
      }
      await sleep(waitMs, undefined, { signal: this.signal });
    }
  }

  download(path: string): Promise<Buffer> {
    return this.get(this.urlPath(path));
  }

  /** @param wentAstray Whether an earlier upload was taken and is not there. The next look then judges this one too. */
  async upload({ path, sha1, modified }: Upload, body: Buffer, wentAstray = false): Promise<Refused> {
    const headers = {
      "oc-checksum": `SHA1:${sha1}`,
      ...(modified !== undefined && { "x-oc-mtime": String(wholeSeconds(modified)) }),
    };
    // If it landed on another file with its mtime, every later PUT there fails.
    const expect = [201, 204, NO_PARENT, ...REFUSING, ...(wentAstray ? [500] : [])];
    const response = await this.http.send({ method: "PUT", path: this.urlPath(path), headers, body, expect });
    return response.status === NO_PARENT ? NO_FOLDER : refusalOf(response);
  }

  async makeFolder(path: string): Promise<Refused> {
    const expect = [201, 405, NO_PARENT, ...REFUSING];
    return refusalOf(await this.http.send({ method: "MKCOL", path: this.urlPath(path), expect }));
  }

  async delete(path: string): Promise<void> {
    assertContained(path);
    await this.http.send({ method: "DELETE", path: this.urlPath(path), expect: [204, 404] });
  }

  /** False where the lock is another user's, which only they can end. */
  async unlock(path: string, token: string): Promise<boolean> {
    // A lock that has just ended by itself gives 500. The next look shows what is left.
    const expect = [204, 404, 409, LOCKED, 500, 403];
    const headers = { "lock-token": `<${encodeURI(token)}>` };
    return (
      (await this.http.send({ method: "UNLOCK", path: this.urlPath(path), headers, expect })).status !== 403
    );
  }

  /** Whether the server did it. It never overwrites. */
  async move(from: string, to: string): Promise<boolean> {
    assertContained(from);
    assertContained(to);
    const headers = { destination: this.http.urlOf(this.urlPath(to)), overwrite: "F" };
    const expect = [201, 404, 412, LOCKED, 502, NO_PARENT, ...REFUSING];
    return (
      (await this.http.send({ method: "MOVE", path: this.urlPath(from), headers, expect })).status === 201
    );
  }

  async listVersions(file: Entry): Promise<Version[]> {
    const listing = await propfind(this.http, versionsPath(file), 1, ["{DAV:}getlastmodified"]);
    return listing?.children.map((entry) => ({ name: entry.name, modified: modifiedOf(entry) })) ?? [];
  }

  downloadVersion(file: Entry, { name }: Version): Promise<Buffer> {
    return this.get(`${versionsPath(file)}/${encodeURIComponent(name)}`);
  }

  /** Where each item in the trash used to be. */
  async listTrash(): Promise<string[]> {
    return (await this.trashEntries()).map(({ from }) => from);
  }

  async deleteFromTrash(matches: (path: string) => boolean): Promise<void> {
    for (const { key } of (await this.trashEntries()).filter(({ from }) => matches(from))) {
      const path = `${this.trashPath}/${encodeURIComponent(key)}`;
      await this.http.send({ method: "DELETE", path, expect: [204, 404] });
    }
  }

  async emptyTrash(): Promise<void> {
    await this.http.send({ method: "DELETE", path: this.trashPath, expect: [204] });
  }

  get trashPath(): string {
    return `remote.php/dav/spaces/trash-bin/${encodeId(this.id)}`;
  }

  private async trashEntries(): Promise<{ key: string; from: string }[]> {
    const location = `${OC}trashbin-original-location`;
    const { children = [] } = (await propfind(this.http, this.trashPath, 1, [location])) ?? {};
    return children.map((entry) => ({ key: entry.name, from: textOf(entry, location) ?? entry.name }));
  }

  private urlPath(path: string): string {
    return drivePath(this.id) + encodePath(path);
  }

  private async get(path: string): Promise<Buffer> {
    return (await this.http.send({ method: "GET", path, expect: [200], download: true })).body;
  }
}

function versionsPath({ id }: Entry): string {
  return `remote.php/dav/meta/${encodeId(id)}/v`;
}

function modifiedOf(entry: DavEntry): number {
  return Date.parse(textOf(entry, "{DAV:}getlastmodified") ?? "");
}

function labelsOf(entry: DavEntry): Entry["labels"] {
  const [isFavorite, tags] = [textOf(entry, `${OC}favorite`) === "1", textOf(entry, `${OC}tags`)];
  if (!isFavorite && !tags) return undefined;
  return { ...(isFavorite && { favorite: "1" }), ...(tags && { tags }) };
}

function lockOf({ properties }: DavEntry): string | undefined {
  const [token] = properties.get("{DAV:}lockdiscovery")?.getElementsByTagNameNS("DAV:", "locktoken") ?? [];
  return token?.textContent?.trim();
}

function refusalOf({ status, body }: HttpResponse): Refused {
  if (!REFUSING.includes(status)) return undefined;
  const message = /<s:message>([^<]+)/.exec(body.toString())?.[1]?.slice(0, 200);
  return `${message ?? STATUS_CODES[status] ?? ""} (${status})`;
}

function toEntry(path: string, entry: DavEntry): Entry {
  return {
    path,
    id: textOf(entry, `${OC}fileid`) ?? "",
    isFolder: hasType(entry, "{DAV:}collection"),
    labels: labelsOf(entry),
    lock: lockOf(entry),
    hasExtractedMetadata: EXTRACTED.some((name) => Boolean(textOf(entry, name))),
    etag: textOf(entry, "{DAV:}getetag") ?? "",
    size: Number(textOf(entry, "{DAV:}getcontentlength")),
    modified: modifiedOf(entry),
    sha1: /SHA1:(\w+)/.exec(textOf(entry, `${OC}checksums`) ?? "")?.[1],
  };
}

function toFolder(path: string, { self, children }: Listing): Folder {
  return {
    etag: toEntry(path, self).etag,
    lock: lockOf(self),
    entries: children.map((entry) => toEntry(path ? `${path}/${entry.name}` : entry.name, entry)),
    owner: textOf(self, `${OC}owner-display-name`) || undefined,
  };
}

export function storedOf({ path, id, etag, size, sha1, modified, labels }: Entry): Stored {
  const time = (new Date(modified).toJSON() as string | null)?.replace(".000", "") ?? "";
  return {
    kind: "file",
    path,
    etag,
    properties: { fileid: id },
    stat: { size, sha1, modified: time, ...labels },
  };
}
