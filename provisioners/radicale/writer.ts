import { createObject, davRequest, deleteObject, makeCalendar, updateObject } from "tsdav";
import type { HttpResponse } from "../../core/http-transport.js";
import { CARDDAV, type Home, type LiveCollection } from "./home.js";

type Kind = LiveCollection["kind"];
type Call = (options: { url: string; fetch: typeof fetch }) => Promise<unknown>;

const typeOf = (kind: Kind): Record<string, string> => ({
  "content-type": `text/${kind === "addressbook" ? "vcard" : "calendar"}; charset=utf-8`,
});

/** Writes to the test user's home. */
export class Writer {
  constructor(private readonly home: Home) {}

  /** False if something has that name already, which is also the answer to a repeated request. */
  async createCollection(name: string, kind: Kind): Promise<boolean> {
    const resourcetype = { collection: {}, addressbook: { _attributes: { xmlns: CARDDAV } } };
    const body = { mkcol: { _attributes: { xmlns: "DAV:" }, set: { prop: { resourcetype } } } };
    const { status } = await this.send(this.home.pathOf(name), [201, 405, 409], (options) =>
      kind === "calendar"
        ? makeCalendar({ ...options, props: {} })
        : davRequest({ ...options, init: { method: "MKCOL", body } }),
    );
    return status === 201;
  }

  /** With no name, the whole home. False where the server's `permit_delete_collection` forbids it. */
  async deleteCollection(name?: string): Promise<boolean> {
    const { status } = await this.send(this.home.pathOf(name), [200, 204, 403, 404, 409], deleteObject);
    return status !== 403 && status !== 409;
  }

  /**
   * Replaces a collection by an empty one. If it is a symlink to another user's, only the link is lost,
   * where deleting its items one by one would reach theirs. False where the server forbids it.
   */
  async emptyCollection({ name, etag }: LiveCollection, kind: Kind): Promise<boolean> {
    const data =
      kind === "addressbook" ? "" : "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:mcptest\r\nEND:VCALENDAR\r\n";
    const { status } = await this.send(this.home.pathOf(name), [201, 204, 403, 412], (options) =>
      updateObject({ ...options, data, etag, headers: typeOf(kind) }),
    );
    return status !== 403;
  }

  /**
   * The item's new ETag. Undefined if the item was not as we last saw it, which the next look sorts out.
   * The precondition is what `strict_preconditions` asks for.
   */
  async putItem(
    collection: string,
    name: string,
    kind: Kind,
    data: string,
    etag?: string,
  ): Promise<string | undefined> {
    const path = this.home.pathOf(collection, name);
    const headers = typeOf(kind);
    const response = await this.send(path, [201, 204, 409, 412], (options) =>
      etag === undefined
        ? createObject({ ...options, data, headers: { ...headers, "if-none-match": "*" } })
        : updateObject({ ...options, data, etag, headers }),
    );
    if (response.status < 300) return response.headers.etag;
    // Radicale lets no PUT change the UID that a name holds.
    if (response.status === 409 && etag !== undefined) await this.deleteItem(collection, name);
    return undefined;
  }

  async deleteItem(collection: string, name: string): Promise<void> {
    await this.send(this.home.pathOf(collection, name), [200, 204, 404], deleteObject);
  }

  /** tsdav builds the request and our client sends it, since tsdav has no deadline and checks no status. */
  private async send(path: string, expect: number[], call: Call): Promise<HttpResponse> {
    const { http } = this.home;
    let answer!: HttpResponse;
    await call({
      url: http.urlOf(path),
      fetch: async (_url, { method = "GET", headers, body } = {}) => {
        answer = await http.send({
          method,
          path,
          headers: headers as Record<string, string>,
          body: body as string | undefined,
          expect,
        });
        return new Response(null, { status: answer.status });
      },
    });
    return answer;
  }
}
