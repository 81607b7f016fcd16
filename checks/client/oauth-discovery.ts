// What a server publishes about its logins: the challenge of its 401, and the metadata that this leads to.
import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  type FetchLike,
} from "@modelcontextprotocol/client";

export type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

export interface Published {
  /** The server's canonical URI. */
  readonly resource: string;
  readonly scopesSupported?: string;
  readonly tokenUrl: URL;
  readonly prefersBasic: boolean;
}

const PING = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" });

/** It reaches only these origins, so that a server under test cannot send us elsewhere. */
export function fetchWithin(origins: readonly string[], signal: AbortSignal): FetchLike {
  const once: FetchLike = (url, init) =>
    origins.includes(new URL(url).origin)
      ? fetch(url, { ...init, signal, redirect: "manual" })
      : Promise.resolve(new Response(null, { status: 404 }));
  return async (url, init) => {
    const response = await once(url, init);
    // Frameworks redirect /mcp to /mcp/.
    const location = [307, 308].includes(response.status) && response.headers.get("location");
    if (!location) return response;
    await response.body?.cancel();
    return once(new URL(location, url), init);
  };
}

/** Asks with no token. A server of the HTTP+SSE transport may challenge only a GET. */
export async function challengeOf(
  url: URL,
  given: Readonly<Record<string, string>>,
  fetchFn: FetchLike,
): Promise<Challenge> {
  const headers = { ...given, accept: "application/json, text/event-stream" };
  const post = { method: "POST", body: PING, headers: { ...headers, "content-type": "application/json" } };
  for (const request of [post, { headers }]) {
    const response = await fetchFn(url, request).catch(() => undefined);
    await response?.body?.cancel();
    if (response?.status === 401) return extractWWWAuthenticateParams(response);
    if (!response || response.ok) break;
  }
  return {};
}

export async function discover(url: URL, challenge: Challenge, fetchFn: FetchLike): Promise<Published> {
  const canonical = url.origin + url.pathname.replace(/\/$/, "");
  const metadataAt = (resourceMetadataUrl?: URL): ReturnType<typeof discoverOAuthProtectedResourceMetadata> =>
    discoverOAuthProtectedResourceMetadata(canonical, { resourceMetadataUrl }, fetchFn);
  const own = await metadataAt(challenge.resourceMetadataUrl)
    .catch(() => challenge.resourceMetadataUrl && metadataAt())
    .catch(() => undefined);
  const issuer = own?.authorization_servers?.[0] ?? url.origin;
  const authority = await discoverAuthorizationServerMetadata(issuer, { fetchFn }).catch(() => undefined);
  // A token's audience is compared as text, so the server's own spelling counts, if it names this server.
  const isOwnName =
    own && checkResourceAllowed({ requestedResource: `${canonical}/`, configuredResource: own.resource });
  return {
    resource: isOwnName ? own.resource : canonical,
    scopesSupported: own?.scopes_supported?.join(" "),
    tokenUrl: new URL(authority?.token_endpoint ?? "/token", issuer),
    prefersBasic: authority?.token_endpoint_auth_methods_supported?.[0] === "client_secret_basic",
  };
}
