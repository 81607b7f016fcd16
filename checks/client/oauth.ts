import { discoverOAuthServerInfo, type AuthProvider } from "@modelcontextprotocol/client";
import { HttpClient, basicAuth } from "../../core/support/http.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import { parseObject } from "../../core/support/json.js";
import type { Task } from "../../core/support/reporter.js";
import { Failure, LoginRefused } from "../verdict.js";
import type { Secrets } from "../../core/support/secrets.js";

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

  constructor(
    private readonly serverUrl: URL,
    private readonly credentials: ClientCredentials,
    private readonly context: Context,
  ) {}

  token(): Promise<string> {
    return (this.current ??= this.request().catch((error: unknown) => {
      this.current = undefined;
      throw error;
    }));
  }

  /** The token may have expired. The SDK then asks for another, once. */
  onUnauthorized(): Promise<void> {
    this.current = undefined;
    return Promise.resolve();
  }

  private async request(): Promise<string> {
    const { clientId, clientSecret, scope } = this.credentials;
    const { url, prefersBasic } = await this.endpoint();
    const grant = {
      grant_type: "client_credentials",
      resource: this.serverUrl.href,
      ...(scope && { scope }),
    };
    const inBody = (): Promise<HttpResponse> =>
      this.post(url, { ...grant, client_id: clientId, client_secret: clientSecret });
    const inHeader = (): Promise<HttpResponse> =>
      this.post(url, grant, basicAuth(encodeURIComponent(clientId), encodeURIComponent(clientSecret)));

    const [first, second] = prefersBasic ? [inHeader, inBody] : [inBody, inHeader];
    let response = await first();
    if (REFUSALS.includes(response.status)) response = await second();
    const { access_token: token, error } = parseObject(response.body.toString()) ?? {};
    if (response.status === 200 && typeof token === "string") {
      this.context.secrets.add(token);
      return token;
    }
    const said = `${response.status}${typeof error === "string" ? `, ${error}` : ""}`;
    const problem = `${url.origin}${url.pathname} gave the client "${clientId}" no token (${said}).`;
    throw REFUSALS.includes(response.status)
      ? new LoginRefused(problem, "An access token")
      : new Failure(`${problem} Check \`oauth.tokenUrl\`.`, "An access token");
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

  private async endpoint(): Promise<{ url: URL; prefersBasic?: boolean }> {
    if (this.credentials.tokenUrl) return { url: new URL(this.credentials.tokenUrl) };
    const { origin } = this.serverUrl;
    const signal = AbortSignal.any([this.context.signal, AbortSignal.timeout(this.context.timeoutMs)]);
    const found = await discoverOAuthServerInfo(this.serverUrl, {
      fetchFn: (url, init) =>
        new URL(url).origin === origin
          ? fetch(url, { ...init, signal, redirect: "manual" })
          : Promise.resolve(new Response(null, { status: 404 })),
    }).catch(() => undefined);
    const metadata = found?.authorizationServerMetadata;
    const url = new URL(metadata?.token_endpoint ?? "/token", found?.authorizationServerUrl ?? origin);
    // The server under test must not choose who gets the secret.
    if (url.origin !== origin) {
      throw new Failure(
        `The server leaves logins to ${url.origin}. If the secret may go there, set \`oauth.tokenUrl\`.`,
        `A token endpoint on ${origin}`,
      );
    }
    return {
      url,
      prefersBasic: metadata?.token_endpoint_auth_methods_supported?.[0] === "client_secret_basic",
    };
  }
}
