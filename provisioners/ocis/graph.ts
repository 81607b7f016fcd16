import { Client, ResponseType, type Context, type GraphRequest } from "@microsoft/microsoft-graph-client";
import { McptestError } from "../../core/support/errors.js";
import { sendWithFetch } from "../../core/support/fetch-adapter.js";
import type { HttpClient } from "../../core/support/http.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import { isRecord, parseObject } from "../../core/support/json.js";

export interface GraphAnswer<T> extends Pick<HttpResponse, "status" | "headers"> {
  /** Undefined unless the request succeeded. */
  readonly value: T | undefined;
}

/**
 * One Graph call, with a middleware of our own: the stock one removes the Authorization header for every
 * host but Microsoft's.
 *
 * @param tolerate Statuses other than success that the caller can deal with.
 */
export async function graph<T>(
  http: HttpClient,
  path: string,
  call: (request: GraphRequest) => Promise<unknown>,
  tolerate: readonly number[] = [],
): Promise<GraphAnswer<T>> {
  const expect = [200, 201, 204, 400, 403, 405, 409, ...tolerate];
  const { status, headers, body } = await sendWithFetch(http, { expect }, (fetch) => {
    const execute = async (context: Context): Promise<void> => {
      context.response = await fetch(context.request as string, context.options);
    };
    const client = Client.initWithMiddleware({ baseUrl: http.urlOf("graph"), middleware: { execute } });
    return call(client.api(path).responseType(ResponseType.RAW));
  });
  const content = parseObject(body.toString());
  if (tolerate.includes(status) || status === 204) return { status, headers, value: undefined };
  if (status < 300 && content) return { status, headers, value: content as T };
  const said = isRecord(content?.error) ? `: ${String(content.error.message)}` : "";
  throw new McptestError(
    "server",
    `${http.service.name} answered the Graph request for ${path} with ${status}${said}.`,
    HINTS[status] ?? "Check `ocis.url`, and see the server's log.",
  );
}

const HINTS: Partial<Record<number, string>> = {
  403: "`ocis.admin.user` must have the Admin role, and need no second factor.",
  405: "The server's user directory is read-only, so mcptest cannot manage an account in it.",
};
