import { McptestError } from "./errors.js";
import type { HttpClient, HttpRequest } from "./http.js";
import type { HttpResponse } from "./http-transport.js";

/** Which statuses count as success, and whether the request may be repeated. */
export type Terms = Pick<HttpRequest, "expect" | "once">;

/**
 * Lets a library build one request, and sends it with our client. The global `fetch` would bring no deadline,
 * no retries and no CA file, and would follow redirects. The caller reads the answer; the library gets none.
 */
export async function sendWithFetch(
  http: HttpClient,
  terms: Terms,
  call: (adapter: typeof fetch) => Promise<unknown>,
): Promise<HttpResponse> {
  let sent!: Promise<HttpResponse>;
  await call(async (url, init = {}) => {
    sent = send(http, terms, url as string, init);
    // A library would wrap our error in one of its own, so the outcome bypasses it.
    await sent.catch(() => undefined);
    return new Response(null, { status: 204 });
  });
  return sent;
}

async function send(http: HttpClient, terms: Terms, url: string, init: RequestInit): Promise<HttpResponse> {
  const root = http.urlOf("");
  if (!url.startsWith(root))
    throw new McptestError(
      "refused",
      `A request for ${http.service.name} led away from ${root}.`,
      "Check its address.",
    );
  return http.send({
    ...terms,
    method: init.method ?? "GET",
    path: url.slice(root.length),
    headers: Object.fromEntries(new Headers(init.headers)),
    body: init.body as HttpRequest["body"],
  });
}
