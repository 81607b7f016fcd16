import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type AuthProvider,
} from "@modelcontextprotocol/client";
import { HttpClient, basicAuth } from "../../core/support/http.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import { parseObject } from "../../core/support/json.js";
import type { Task } from "../../core/support/reporter.js";
import { Failure, LoginRefused } from "../verdict.js";
import type { Secrets } from "../../core/support/secrets.js";
import { challengeOf, discover, fetchWithin, type Challenge, type Published } from "./oauth-discovery.js";

export interface ClientCredentials {
  readonly clientId: string;
  readonly clientSecret: string;
  readonly tokenUrl?: string;
  readonly scope?: string;
}

interface Context extends Task {
  readonly timeoutMs: number;
  readonly secrets: Secrets;
}

const REFUSALS = [400, 401, 403];

/** The client credentials grant. The SDK's own provider needs metadata, which home-made servers often lack. */
export class TokenSource implements AuthProvider {
  private current?: Promise<string>;
  private challenge?: Challenge;
  /** What single calls have asked for beyond the challenge's scope. */
  private addedScope?: string;

  constructor(
    private readonly serverUrl: URL,
    private readonly credentials: ClientCredentials,
    private readonly context: Context,
    private readonly headers: Readonly<Record<string, string>> = {},
  ) {}

  token(): Promise<string> {
    return (this.current ??= this.request().catch((error: unknown) => {
      this.current = undefined;
      throw error;
    }));
  }

  /** The token may have expired. The SDK then asks for another, once. */
  onUnauthorized({ response }: { response: Response }): Promise<void> {
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
    this.challenge = {
      resourceMetadataUrl: resourceMetadataUrl ?? this.challenge?.resourceMetadataUrl,
      scope: computeScopeUnion(this.challenge?.scope, scope),
    };
    this.current = undefined;
    return Promise.resolve();
  }

  /** After a 403 that names a scope. Gives whether the next token may have it: the config's scope is never widened. */
  addScope(scope: string | undefined): boolean {
    if (!scope || this.credentials.scope) return false;
    const wider = computeScopeUnion(this.addedScope, scope);
    if (wider !== this.addedScope) [this.addedScope, this.current] = [wider, undefined];
    return true;
  }

  private async request(): Promise<string> {
    const published = await this.published();
    const named = this.credentials.scope ?? this.challenge?.scope;
    const ask = (scope?: string): Promise<HttpResponse> =>
      this.grant(published, computeScopeUnion(scope, this.addedScope));
    let response = await ask(named ?? published.scopesSupported);
    // A client may have only some of the scopes that the server supports.
    if (!named && published.scopesSupported && fieldsOf(response).error === "invalid_scope")
      response = await ask();
    const { access_token: token, error } = fieldsOf(response);
    if (response.status === 200 && typeof token === "string") {
      this.context.secrets.add(token);
      return token;
    }
    const { origin, pathname } = published.tokenUrl;
    const said = `${response.status}${typeof error === "string" ? `, ${error}` : ""}`;
    const problem = `${origin}${pathname} gave the client "${this.credentials.clientId}" no token (${said}).`;
    const failure = REFUSALS.includes(response.status)
      ? new LoginRefused(problem, "An access token")
      : new Failure(`${problem} Check \`oauth.tokenUrl\`.`, "An access token");
    throw failure.because("The token endpoint gives the client no token.");
  }

  private async grant(
    { tokenUrl, prefersBasic, resource }: Published,
    scope?: string,
  ): Promise<HttpResponse> {
    const { clientId, clientSecret } = this.credentials;
    const grant = { grant_type: "client_credentials", resource, ...(scope && { scope }) };
    const inBody = (): Promise<HttpResponse> =>
      this.post(tokenUrl, { ...grant, client_id: clientId, client_secret: clientSecret });
    const inHeader = (): Promise<HttpResponse> =>
      this.post(tokenUrl, grant, basicAuth(encodeURIComponent(clientId), encodeURIComponent(clientSecret)));
    const [first, second] = prefersBasic ? [inHeader, inBody] : [inBody, inHeader];
    const response = await first();
    const isAboutLogin = !/^invalid_(scope|target)$/.test(String(fieldsOf(response).error));
    return REFUSALS.includes(response.status) && isAboutLogin ? second() : response;
  }

  private post(url: URL, form: Record<string, string>, headers = {}): Promise<HttpResponse> {
    const service = { name: "The token endpoint", url: url.origin, timeoutMs: this.context.timeoutMs };
    return new HttpClient(service, this.context).send({
      method: "POST",
      path: url.pathname.slice(1) + url.search,
      headers: {
        "content-type": "application/x-www-form-urlencoded",
        accept: "application/json",
        ...headers,
      },
      body: new URLSearchParams(form).toString(),
      expect: [200, ...REFUSALS, 404, 405, 500],
    });
  }

  private async published(): Promise<Published> {
    const { origin } = this.serverUrl;
    const chosen = this.credentials.tokenUrl ? new URL(this.credentials.tokenUrl) : undefined;
    const signal = AbortSignal.any([this.context.signal, AbortSignal.timeout(this.context.timeoutMs)]);
    this.challenge ??= await challengeOf(this.serverUrl, this.headers, fetchWithin([origin], signal));
    const fetchFn = fetchWithin([origin, chosen?.origin ?? origin], signal);
    const published = await discover(this.serverUrl, this.challenge, fetchFn);
    if (chosen) return { ...published, tokenUrl: chosen };
    // The server under test must not choose who gets the secret.
    if (published.tokenUrl.origin === origin) return published;
    throw new Failure(
      `The server leaves logins to ${published.tokenUrl.origin}. If the secret may go there, set \`oauth.tokenUrl\`.`,
      `A token endpoint on ${origin}`,
    ).because("The token endpoint is on another origin, which `oauth.tokenUrl` has to name.");
  }
}

function fieldsOf({ body }: HttpResponse): Record<string, unknown> {
  return parseObject(body.toString()) ?? {};
}
