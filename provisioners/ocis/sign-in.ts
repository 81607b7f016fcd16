// The sign-in of oCIS's own identity provider, in the three steps that its web client takes.
import { createHash, randomBytes } from "node:crypto";
import { ANY_STATUS, type HttpClient, type HttpRequest } from "../../core/support/http.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import { parseObject } from "../../core/support/json.js";

const LOGON = "signin/v1/identifier/_/logon";
const AUTHORIZE = "signin/v1/identifier/_/authorize";
const TOKEN = "konnect/v1/token";
const CLIENT = "web";

export interface Token {
  readonly value: string;
  readonly seconds: number;
}

/** What the server's own identity provider calls itself. Null where it has none, or another one. */
export async function issuerOf(http: HttpClient): Promise<string | null> {
  const { body } = await ask(http, { method: "GET", path: ".well-known/openid-configuration" });
  const { issuer, authorization_endpoint: endpoint } = parseObject(body.toString()) ?? {};
  return typeof issuer === "string" && endpoint === `${issuer}/${AUTHORIZE}` ? issuer : null;
}

/**
 * Every step goes to the configured server, wherever the issuer says that it is.
 * @returns Undefined where the server does not take part, which says nothing of the password.
 */
export async function signIn(
  http: HttpClient,
  issuer: string,
  user: string,
  password: string,
): Promise<Token | "rejected" | undefined> {
  const state = randomBytes(16).toString("hex");
  const logon = await ask(http, {
    method: "POST",
    path: LOGON,
    headers: {
      "content-type": "application/json",
      "kopano-konnect-xsrf": "1",
      origin: new URL(http.service.url).origin,
    },
    body: JSON.stringify({ params: [user, password, "1"], state }),
  });
  if (logon.status === 204) return "rejected";
  const cookie = logon.headers["set-cookie"]?.map((line) => line.replace(/;.*/s, "")).join("; ");
  if (logon.status !== 200 || !cookie) return undefined;

  const verifier = randomBytes(32).toString("base64url");
  const client = { client_id: CLIENT, redirect_uri: `${issuer}/oidc-callback.html` };
  const query = new URLSearchParams({
    ...client,
    response_type: "code",
    scope: "openid profile email",
    prompt: "none",
    state,
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    code_challenge_method: "S256",
  });
  const { headers } = await ask(http, {
    method: "GET",
    path: `${AUTHORIZE}?${query.toString()}`,
    headers: { cookie },
  });
  const code = new URLSearchParams(headers.location?.replace(/^[^?]*/, "")).get("code");
  if (!code) return undefined;

  const { body } = await ask(http, {
    method: "POST",
    path: TOKEN,
    headers: { "content-type": "application/x-www-form-urlencoded" },
    body: new URLSearchParams({
      ...client,
      grant_type: "authorization_code",
      code,
      code_verifier: verifier,
    }).toString(),
  });
  const { access_token: value, expires_in: seconds } = parseObject(body.toString()) ?? {};
  return typeof value === "string" && /^[!-~]+$/.test(value)
    ? { value, seconds: Number(seconds) || 60 }
    : undefined;
}

/** Any answer will do, even a web page, since Basic auth is there to fall back on. */
function ask(http: HttpClient, request: Omit<HttpRequest, "expect">): Promise<HttpResponse> {
  return http.send({ ...request, expect: ANY_STATUS, mayBeWebPage: true, idempotent: true });
}
