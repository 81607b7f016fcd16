import { createObject, deleteObject, updateObject } from "tsdav";
import { sendWithFetch } from "../../core/support/fetch-adapter.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import { XML_HEADERS, xmlElement } from "../../core/support/webdav.js";
import { CALDAV, CARDDAV, type Home, type LiveCollection } from "./home.js";
import { MARK } from "./properties.js";

type Kind = LiveCollection["kind"];
type Call = (options: { url: string; fetch: typeof fetch }) => Promise<unknown>;

const typeOf = (kind: Kind): Record<string, string> => ({
  "content-type": `text/${kind === "addressbook" ? "vcard" : "calendar"}; charset=utf-8`,
});

/** Writes to the test user's home. */
export class Writer {
  constructor(private readonly home: Home) {}

  /**
   * With our mark from the start, so that no interruption leaves a collection that looks like a stranger's.
   * False if something has that name already, which is also the answer to a repeated request.
   */
  async createCollection(name: string, kind: Kind): Promise<boolean> {
    const mark = xmlElement(...MARK);
    const type = `<resourcetype><collection/><addressbook xmlns="${CARDDAV}"/></resourcetype>`;
    const [method, body] =
      kind === "calendar"
        ? [
            "MKCALENDAR",
            `<mkcalendar xmlns="${CALDAV}"><set xmlns="DAV:"><prop>${mark}</prop></set></mkcalendar>`,
          ]
        : ["MKCOL", `<mkcol xmlns="DAV:"><set><prop>${type}${mark}</prop></set></mkcol>`];
    const path = this.home.pathOf(name);
    const { status } = await this.home.http.send({
      method,
      path,
      headers: XML_HEADERS,
      body,
      expect: [201, 405, 409],
    });
    return status === 201;
  }

  /** With no name, the whole home. False where the server's `permit_delete_collection` forbids it. */
  async deleteCollection(name?: string): Promise<boolean> {
    const { status } = await this.send(this.home.pathOf(name), [200, 204, 403, 404, 409], deleteObject);
    return status !== 403 && status !== 409;
  }

  /**
   * Replaces a collection by an empty one. If it is a symlink to another user's, only the link is lost,
   * where deleting its items one by one would reach theirs. It is "overtaken" where the collection is no
   * longer as it was seen.
   */
  async emptyCollection(
    { name, etag }: LiveCollection,
    kind: Kind,
  ): Promise<"emptied" | "forbidden" | "overtaken"> {
    const data =
      kind === "addressbook" ? "" : "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:mcptest\r\nEND:VCALENDAR\r\n";
    const { status } = await this.send(this.home.pathOf(name), [201, 204, 403, 412], (options) =>
      updateObject({ ...options, data, etag, headers: typeOf(kind) }),
    );
    return status === 403 ? "forbidden" : status === 412 ? "overtaken" : "emptied";
  }

  /** Like `emptyCollection`, with items. It is sent once, since Radicale finishes it even if nobody waits. */
  replaceCollection(
    { name, kind, etag }: LiveCollection,
    data: string,
    extraMs: number,
  ): Promise<HttpResponse> {
    const http = this.home.http.withTimeout(this.home.http.service.timeoutMs + extraMs);
    const url = http.urlOf(this.home.pathOf(name));
    return sendWithFetch(http, { expect: [201, 204, 400, 403, 412, 413, 500], once: true }, (fetch) =>
      updateObject({ url, data, etag, headers: typeOf(kind), fetch }),
    );
  }

  /**
   * Writes the item if it still has this ETag, or with none, if it is still absent. The precondition is what
   * `strict_preconditions` asks for.
   * @param refusals The statuses of failure that the caller deals with.
   */
  putItem(
    { name: collection, kind }: Pick<LiveCollection, "name" | "kind">,
    name: string,
    data: string,
    etag: string | undefined,
    refusals: readonly number[],
  ): Promise<HttpResponse> {
    const headers = typeOf(kind);
    return this.send(this.home.pathOf(collection, name), [201, 204, ...refusals], (options) =>
      etag === undefined
        ? createObject({ ...options, data, headers: { ...headers, "if-none-match": "*" } })
        : updateObject({ ...options, data, etag, headers }),
    );
  }

  /**
   * False where it cannot be done, as below a path prefix that the server is not told of.
   * @param to Must need no encoding, since Radicale 3.1 does not decode it.
   */
  async renameItem(collection: string, from: string, to: string): Promise<boolean> {
    const { home } = this;
    const url = new URL(home.http.urlOf(home.pathOf(collection)));
    // Radicale 3.1 takes only a URL. Behind a proxy, later ones may take that for another server's (502).
    for (const folder of [url.pathname, url.href]) {
      const { status } = await home.http.send({
        method: "MOVE",
        path: home.pathOf(collection, from),
        headers: { destination: folder + to, overwrite: "F" },
        expect: [201, 204, 400, 403, 404, 405, 409, 412, 502],
      });
      if (status !== 502) return status < 300;
    }
    return false;
  }

  async deleteItem(collection: string, name: string): Promise<void> {
    await this.send(this.home.pathOf(collection, name), [200, 204, 404], deleteObject);
  }

  private send(path: string, expect: number[], call: Call): Promise<HttpResponse> {
    const { http } = this.home;
    return sendWithFetch(http, { expect }, (fetch) => call({ url: http.urlOf(path), fetch }));
  }
}
