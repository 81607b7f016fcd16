import { McptestError } from "../../core/support/errors.js";
import { HttpClient, type HttpRequest } from "../../core/support/http.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import { parseObject } from "../../core/support/json.js";
import type { Progress } from "../../core/support/progress.js";
import type { Context } from "../../core/engine/provisioner.js";
import { joplinUrl } from "./settings.js";

export type Row = Readonly<Record<string, string | number>> & { readonly id: string };
type Query = Readonly<Record<string, string>>;

/** Joplin will not have this very title or value, whatever else it takes. */
export class Rejection extends McptestError {
  constructor(
    message: string,
    readonly reason: string,
  ) {
    super("server", message, LOG_HINT);
  }
}

const LOG_HINT = "See log-clipper.txt in the profile.";

/** Joplin's Data API. */
export class JoplinApi {
  private readonly http: HttpClient;

  constructor(
    port: number,
    private readonly token: string,
    context: Pick<Context, "timeoutMs" | "signal" | "reporter">,
  ) {
    const service = { name: "Joplin", url: joplinUrl(port), timeoutMs: context.timeoutMs, explain };
    this.http = new HttpClient(service, context);
  }

  get(path: string, expect: number[], query: Query = {}): Promise<HttpResponse> {
    return this.send({ method: "GET", path, expect, download: true }, query);
  }

  /** Ordered by id, since the default order shifts with every write. */
  async list(
    path: string,
    fields: readonly string[],
    query: Query = {},
    progress?: Progress,
  ): Promise<Row[]> {
    const rows: Row[] = [];
    for (let page = 1; ; page++) {
      const paging = { fields: fields.join(","), order_by: "id", limit: "100", page: String(page) };
      const { body } = await this.send({ method: "GET", path, expect: [200] }, { ...query, ...paging });
      const { items, has_more } = JSON.parse(body.toString()) as { items: Row[]; has_more: boolean };
      rows.push(...items);
      progress?.advance(items.length);
      if (!has_more) return rows;
    }
  }

  async write(method: "POST" | "PUT", path: string, fields: object): Promise<void> {
    await this.send({ method, path, body: asciiJson(fields), expect: [200] });
  }

  async upload(id: string, filename: string, data: Buffer): Promise<void> {
    const form = new FormData();
    form.set("props", asciiJson({ id }));
    // Joplin takes only the extension from the name.
    form.set("data", new Blob([new Uint8Array(data)]), `file${/\.\w+$/.exec(filename)?.[0] ?? ""}`);
    const encoded = new Response(form);
    await this.send({
      method: "POST",
      path: "resources",
      headers: Object.fromEntries(encoded.headers),
      body: Buffer.from(await encoded.arrayBuffer()),
      expect: [200],
    });
  }

  /** Anything but `permanent=1` would only move it to the trash. */
  async delete(path: string): Promise<void> {
    await this.send({ method: "DELETE", path, expect: [200, 404] }, { permanent: "1" });
  }

  private send(request: HttpRequest, query: Query = {}): Promise<HttpResponse> {
    const search = new URLSearchParams({ ...query, token: this.token });
    return this.http.send({ ...request, path: `${request.path}?${search.toString()}` });
  }
}

/** Joplin decodes each network chunk alone, which breaks a raw UTF-8 character that straddles two. */
function asciiJson(value: object): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, escape);
}

function explain({ status, body }: HttpResponse, request: string): McptestError | undefined {
  if (status === 403) {
    return new McptestError(
      "login",
      "Joplin rejected the test profile's token (403).",
      "Joplin reads its token only when it starts. Restart it, or run `mcptest recreate`.",
    );
  }
  const said = parseObject(body.toString())?.error;
  if (typeof said !== "string") return undefined;
  const line = said.split("\n")[0]?.slice(0, 200) ?? "";
  const message = `Joplin answered ${request} with ${status}: ${line}`;
  // A failed validation is a 500 like any other. Failures of the database or the disk carry their code.
  const isRejection =
    status === 500 && !request.includes("/mcptest") && !/\b(SQLITE_\w+|E[A-Z]{3,}):/.test(line);
  return isRejection
    ? new Rejection(message, line.replace(/^Internal Server Error: |[.:\s]+$/g, ""))
    : new McptestError("server", message, LOG_HINT);
}
