// The three steps by which oCIS's web client gets a token. Nothing here is stored, so a restart ends every token.
import { createHash, randomBytes } from "node:crypto";
import { type Call, header, readText, refusal, type Reply } from "./http.js";
import { parseObject } from "../../core/support/json.js";
import type { User } from "./store/records.js";
import { logIn, withDrive } from "./store/users.js";

type Visit = Omit<Call, "user">;

interface Grant {
  /** By name. */
  readonly user: string;
  readonly expires: number;
  /** Of a code. */
  readonly challenge?: string | null;
}

const COOKIE = "__Secure-KKT";
const AUTHORIZE = "signin/v1/identifier/_/authorize";
const TOKEN = "konnect/v1/token";
const JSON_TYPE = { "content-type": "application/json; encoding=utf-8" };
const CODE_SECONDS = 120;

export class IdentityProvider {
  private readonly grants = {
    cookie: new Map<string, Grant>(),
    code: new Map<string, Grant>(),
    token: new Map<string, Grant>(),
  };

  constructor(private readonly tokenSeconds: number) {}

  /** Undefined for a path that is not its own. */
  route(visit: Visit): Reply | Promise<Reply> | undefined {
    const { origin, method, names } = visit;
    switch (`${method} ${names.join("/")}`) {
      case "GET .well-known/openid-configuration":
        return reply(200, {
          issuer: origin,
          authorization_endpoint: `${origin}/${AUTHORIZE}`,
          token_endpoint: `${origin}/${TOKEN}`,
        });
      case "POST signin/v1/identifier/_/logon":
        return this.logOn(visit);
      case `GET ${AUTHORIZE}`:
        return this.authorize(visit);
      case `POST ${TOKEN}`:
        return this.exchange(visit);
      default:
        return undefined;
    }
  }

  /** A token stands for a name. It outlives the password, and counts for whoever has the name next. */
  userOf({ store }: Visit, token: string): User | undefined {
    const grant = this.find("token", token);
    const user = grant && store.userNamed(grant.user);
    if (grant && !user) throw refusal(401);
    return user?.enabled ? withDrive(store, user) : undefined;
  }

  private async logOn(visit: Visit): Promise<Reply> {
    const { params, state } = parseObject(await readText(visit)) ?? {};
    const isOwnPage = header(visit, "origin")?.replace(/^\w+:\/\//, "") === header(visit, "host");
    if (header(visit, "kopano-konnect-xsrf") !== "1" || !isOwnPage || !Array.isArray(params))
      throw refusal(400, "400 Bad Request");
    const user = logIn(visit.store, String(params[0]), String(params[1]));
    if (!user) return { status: 204 };
    const cookie = `${COOKIE}=${this.issue("cookie", user.name, CODE_SECONDS)}; Path=/signin/v1/identifier/_/; HttpOnly`;
    return {
      ...reply(200, { success: true, state, hello: null }),
      headers: { ...JSON_TYPE, "set-cookie": cookie },
    };
  }

  private authorize(visit: Visit): Reply {
    const { origin, query } = visit;
    const callback = `${origin}/oidc-callback.html`;
    if (query.get("client_id") !== "web" || query.get("redirect_uri") !== callback)
      return reply(400, { error: "access_denied", error_description: "invalid redirect_uri" });
    const session = this.find(
      "cookie",
      new RegExp(`${COOKIE}=([^;]*)`).exec(header(visit, "cookie") ?? "")?.[1],
    );
    const answer: Record<string, string> = session
      ? { code: this.issue("code", session.user, CODE_SECONDS, query.get("code_challenge")) }
      : { error: "login_required" };
    const parameters = new URLSearchParams({ ...answer, state: query.get("state") ?? "" });
    return { status: 302, headers: { location: `${callback}?${parameters.toString()}` } };
  }

  private async exchange(visit: Visit): Promise<Reply> {
    const form = new URLSearchParams(await readText(visit));
    const grant = this.find("code", form.get("code"));
    this.grants.code.delete(form.get("code") ?? "");
    if (!grant) return reply(400, { error: "invalid_grant", error_description: "code not found" });
    if (
      grant.challenge !==
      createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url")
    )
      return reply(400, { error: "invalid_grant", error_description: "invalid code challenge" });
    const { tokenSeconds: seconds } = this;
    return reply(200, {
      access_token: this.issue("token", grant.user, seconds),
      token_type: "Bearer",
      expires_in: seconds,
    });
  }

  private issue(
    kind: keyof typeof this.grants,
    user: string,
    seconds: number,
    challenge?: string | null,
  ): string {
    const [grants, secret] = [this.grants[kind], randomBytes(24).toString("base64url")];
    for (const [old, { expires }] of grants) if (expires < Date.now()) grants.delete(old);
    grants.set(secret, { user, expires: Date.now() + seconds * 1000, challenge });
    return secret;
  }

  private find(kind: keyof typeof this.grants, secret: string | null | undefined): Grant | undefined {
    const grant = this.grants[kind].get(secret ?? "");
    return grant && grant.expires > Date.now() ? grant : undefined;
  }
}

function reply(status: number, value: object): Reply {
  return { status, headers: JSON_TYPE, body: `${JSON.stringify(value)}\n` };
}
