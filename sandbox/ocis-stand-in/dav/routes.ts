import { type Call, type Handler, hasBody, notImplemented, type Reply, unknownRoute } from "../http.js";
import { type Address, addressOf } from "./address.js";
import { download } from "./download.js";
import { makeFolder, remove } from "./entries.js";
import { lock, unlock } from "./locks.js";
import { propfind } from "./propfind.js";
import { proppatch } from "./proppatch.js";
import { copy, move } from "./transfer.js";
import { listTrash, purgeTrash, restoreFromTrash } from "./trash.js";
import { upload } from "./upload.js";
import { downloadVersion, listVersions, revertToVersion } from "./versions.js";
import { davError } from "./xml.js";

type Methods = Readonly<Record<string, Handler<Address>>>;

const FILES: Methods = {
  PROPFIND: propfind,
  PROPPATCH: proppatch,
  GET: download,
  HEAD: download,
  PUT: upload,
  MKCOL: makeFolder,
  DELETE: remove,
  MOVE: move,
  COPY: copy,
  LOCK: lock,
  UNLOCK: unlock,
};
const TRASH: Methods = { PROPFIND: listTrash, MOVE: restoreFromTrash, DELETE: purgeTrash };
const META: Methods = {
  PROPFIND: listVersions,
  GET: downloadVersion,
  HEAD: downloadVersion,
  COPY: revertToVersion,
};

const METHODS = { home: FILES, space: FILES, trash: TRASH, "home-trash": TRASH, meta: META };

export function routeDav(call: Call): Reply | Promise<Reply> {
  const address = addressOf(call.names);
  if (!address) throw unknownRoute(call);
  const methods = METHODS[address.endpoint];
  if (call.method === "OPTIONS") {
    const allow = ["OPTIONS", ...Object.keys(methods)].join(", ");
    return { status: 204, headers: { "content-type": "application/xml", dav: "1, 2", allow } };
  }
  const handler = methods[call.method];
  if (!handler) throw unknownRoute(call);
  if (call.query.has("preview")) throw notImplemented("previews");
  if (["MKCOL", "DELETE", "MOVE", "COPY"].includes(call.method) && hasBody(call)) {
    throw davError(415, "body must be empty");
  }
  return handler(call, address);
}
