import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { unescape } from "node:querystring";
import { requireBearerAuth } from "@modelcontextprotocol/express";
import { OAuthError, OAuthErrorCode, type AuthInfo } from "@modelcontextprotocol/server";
import { Router, urlencoded, type Request, type RequestHandler, type Response } from "express";
import { SignJWT, decodeJwt, jwtVerify } from "jose";
import { z } from "zod";
import { accountOf, readConfig, secretOf, type Config } from "./config.js";

const TOKEN_SECONDS = 3600;
const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

const formSchema = z.object({
  grant_type: z.string(),
  client_id: z.string().default(""),
  client_secret: z.string().default(""),
  resource: z.string().optional(),
});

/** The client credentials grant. A client's secret is its `token` in config.json. */
export class Authority {
  /** Tokens end with the process, and clients then ask for new ones. */
  private readonly key = randomBytes(32);

  constructor(
    private readonly origin: string,
    private readonly endpoints: readonly string[],
    private readonly configFile: string,
  ) {}

  routes(): Router {
    const { origin } = this;
    const router = Router();
    router.post("/token", urlencoded(), (request, response) => this.grant(request, response));
    router.get("/.well-known/oauth-authorization-server", (_, response) => {
      response.json({
        issuer: origin,
        token_endpoint: `${origin}/token`,
        // The SDK's client demands this key, although the grant has no use for it.
        authorization_endpoint: `${origin}/authorize`,
        response_types_supported: [],
        grant_types_supported: ["client_credentials"],
        token_endpoint_auth_methods_supported: ["client_secret_basic", "client_secret_post"],
      });
    });
    for (const name of this.endpoints) {
      router.get(`${RESOURCE_METADATA}/${name}`, (_, response) => {
        response.json({ resource: `${origin}/${name}`, authorization_servers: [origin] });
      });
    }
    return router;
  }

  guard(endpoint: string): RequestHandler {
    return requireBearerAuth({
      verifier: { verifyAccessToken: (token) => this.verify(token, `${this.origin}/${endpoint}`) },
      resourceMetadataUrl: `${this.origin}${RESOURCE_METADATA}/${endpoint}`,
    });
  }

  private async grant(request: Request, response: Response): Promise<Response> {
    response.set("cache-control", "no-store");
    const { data: form } = formSchema.safeParse(request.body);
    if (!form) return response.status(400).json({ error: "invalid_request" });
    if (form.grant_type !== "client_credentials")
      return response.status(400).json({ error: "unsupported_grant_type" });

    const [client, given] = basicLoginOf(request) ?? [form.client_id, form.client_secret];
    const config = await readConfig(this.configFile);
    const secret = secretOf(config, client);
    if (secret === undefined || !timingSafeEqual(digestOf(given), digestOf(secret)))
      return response
        .status(401)
        .set("www-authenticate", 'Basic realm="token"')
        .json({ error: "invalid_client" });

    const audience = this.endpoints
      .map((name) => `${this.origin}/${name}`)
      .filter((url) => url === (form.resource ?? url));
    if (audience.length === 0) return response.status(400).json({ error: "invalid_target" });
    const token = await new SignJWT()
      .setProtectedHeader({ alg: "HS256" })
      .setSubject(client)
      .setAudience(audience)
      .setExpirationTime(`${TOKEN_SECONDS}s`)
      .sign(this.keyOf(config, client));
    return response.json({ access_token: token, token_type: "Bearer", expires_in: TOKEN_SECONDS });
  }

  private async verify(token: string, audience: string): Promise<AuthInfo> {
    const config = await readConfig(this.configFile);
    try {
      const { sub: clientId = "" } = decodeJwt(token);
      const { payload } = await jwtVerify(token, this.keyOf(config, clientId), { audience });
      return { token, clientId, scopes: [], expiresAt: payload.exp };
    } catch {
      throw new OAuthError(OAuthErrorCode.InvalidToken, "The token is not valid here.");
    }
  }

  /** So that a token ends when its client is removed, or gets another secret or user. */
  private keyOf(config: Config, client: string): Buffer {
    const facts = [client, secretOf(config, client), accountOf(config, client).user];
    return createHmac("sha256", this.key).update(JSON.stringify(facts)).digest();
  }
}

function basicLoginOf({ headers }: Request): [string, string] | undefined {
  const [, encoded] = /^Basic (.+)/i.exec(headers.authorization ?? "") ?? [];
  if (!encoded) return undefined;
  const [client = "", ...secret] = Buffer.from(encoded, "base64").toString().split(":");
  return [unescape(client), unescape(secret.join(":"))];
}

function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
