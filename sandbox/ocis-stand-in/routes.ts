import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { systemCode } from "../../core/support/errors.js";
import { routeDav } from "./dav/routes.js";
import { search } from "./favorites.js";
import { routeGraph } from "./graph/routes.js";
import {
  type Call,
  json,
  notImplemented,
  parseTarget,
  Refusal,
  refusal,
  type Reply,
  unknownRoute,
} from "./http.js";
import type { IdentityProvider } from "./sign-in.js";
import type { User } from "./store/records.js";
import { logIn } from "./store/users.js";

const PRODUCT = "mcptest oCIS stand-in";

const STATUS = {
  installed: true,
  maintenance: false,
  needsDbUpgrade: false,
  version: "0.1.0.0",
  versionstring: "0.1.0",
  edition: "Community",
  productname: PRODUCT,
  product: PRODUCT,
  productversion: "0.1.0",
};

export interface Site extends Pick<Call, "settings" | "store" | "origin"> {
  readonly provider: IdentityProvider | undefined;
}

/** Never rejects. */
export async function serve(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { status, headers, body } = await route(site, request).catch(replyToFailure);
  response.statusCode = status;
  for (const [name, value] of Object.entries(headers ?? {})) {
    if (value !== undefined) response.setHeader(name, value);
  }
  // A download that breaks off has closed its connection, which is all that can still be said.
  if (typeof body === "object") await pipeline(body, response).catch(() => undefined);
  else response.end(body);
}

async function route({ provider, ...site }: Site, request: IncomingMessage): Promise<Reply> {
  const { method = "GET", url = "/" } = request;
  const { names, query } = parseTarget(url);
  const path = names.join("/");
  if (path === "status.php") return json(200, STATUS);
  // These need no user's login on oCIS, so a 401 would mislead.
  if (/^(s|(remote\.php\/)?dav\/public-files)\//.test(path)) {
    throw notImplemented("opening a public link");
  }
  const visit = { ...site, method, names, query, request };
  const signingIn = provider?.route(visit);
  if (signingIn) return signingIn;
  // As oCIS's proxy answers for a service that is not running.
  if (/^(\.well-known\/openid-configuration$|signin\/|konnect\/)/.test(path)) throw refusal(502);
  const call = { ...visit, user: authenticate(visit, provider) };
  if (method === "REPORT" && /^(remote\.php\/)?dav\/spaces$/.test(path)) return search(call);
  if (names[0] === "graph") return routeGraph(call);
  if (["remote.php", "dav", "webdav"].includes(names[0] ?? "")) return routeDav(call);
  throw unknownRoute(call);
}

function authenticate(visit: Omit<Call, "user">, provider: IdentityProvider | undefined): User {
  const { settings, store, origin, request } = visit;
  const [, scheme = "", secret = ""] =
    /^(Basic|Bearer) +(\S+)$/i.exec(request.headers.authorization ?? "") ?? [];
  const [name = "", ...password] = Buffer.from(secret, "base64").toString().split(":");
  const byPassword = (): User | undefined =>
    settings.basicAuth ? logIn(store, name, password.join(":")) : undefined;
  const user = /^bearer/i.test(scheme) ? provider?.userOf(visit, secret) : byPassword();
  if (user) return user;
  const realm = `realm="${new URL(origin).host}", charset="UTF-8"`;
  const challenges = [`Bearer ${realm}`, ...(settings.basicAuth ? [`Basic ${realm}`] : [])];
  throw new Refusal({ status: 401, headers: { "www-authenticate": challenges } });
}

function replyToFailure(error: unknown): Reply {
  if (error instanceof Refusal) return error.reply;
  const code = systemCode(error);
  if (code === "ECONNRESET") return refusal(400, "The request broke off.").reply;
  if (code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG") {
    return refusal(507, "The disk of mcptest's oCIS stand-in is full.").reply;
  }
  console.error(error);
  return refusal(500, "mcptest's oCIS stand-in failed. Its log has the cause.").reply;
}
