import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { systemCode } from "../../core/support/errors.js";
import { routeDav } from "./dav/routes.js";
import { routeGraph } from "./graph/routes.js";
import { json, notImplemented, parseTarget, Refusal, refusal, type Reply, unknownRoute } from "./http.js";
import type { User } from "./store/records.js";
import type { Store } from "./store/store.js";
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

/** Never rejects. */
export async function serve(
  store: Store,
  origin: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { status, headers, body } = await route(store, origin, request).catch(replyToFailure);
  response.statusCode = status;
  for (const [name, value] of Object.entries(headers ?? {})) {
    if (value !== undefined) response.setHeader(name, value);
  }
  // A download that breaks off has closed its connection, which is all that can still be said.
  if (typeof body === "object") await pipeline(body, response).catch(() => undefined);
  else response.end(body);
}

async function route(store: Store, origin: string, request: IncomingMessage): Promise<Reply> {
  const { method = "GET", url = "/" } = request;
  const { names, query } = parseTarget(url);
  const path = names.join("/");
  if (path === "status.php") return json(200, STATUS);
  // These need no user's login on oCIS, so a 401 would mislead.
  if (/^(s|(remote\.php\/)?dav\/public-files)\//.test(path)) {
    throw notImplemented("opening a public link");
  }
  const call = { store, origin, user: authenticate(store, origin, request), method, names, query, request };
  if (names[0] === "graph") return routeGraph(call);
  if (["remote.php", "dav", "webdav"].includes(names[0] ?? "")) return routeDav(call);
  throw unknownRoute(call);
}

function authenticate(store: Store, origin: string, request: IncomingMessage): User {
  const [, encoded = ""] = /^Basic +(\S+)$/i.exec(request.headers.authorization ?? "") ?? [];
  const [name = "", ...password] = Buffer.from(encoded, "base64").toString().split(":");
  const user = logIn(store, name, password.join(":"));
  if (user) return user;
  const realm = `realm="${new URL(origin).host}", charset="UTF-8"`;
  throw new Refusal({ status: 401, headers: { "www-authenticate": [`Bearer ${realm}`, `Basic ${realm}`] } });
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
