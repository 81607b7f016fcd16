// A lock holds for its one item, whatever depth was asked for, and moves no ETag.
import { randomUUID } from "node:crypto";
import { escapeXml } from "../../../core/support/xml.js";
import { type Call, header, notImplemented, readText, type Reply } from "../http.js";
import { dateOf } from "../ids.js";
import type { Item, Lock } from "../store/records.js";
import type { Address } from "./address.js";
import { existing, locate, requireWrite } from "./locate.js";
import { childrenOf, DAV, davError, element, OWNCLOUD, parseXml } from "./xml.js";

function lockOn({ lock }: Item): Lock | undefined {
  return lock && (lock.seconds === undefined || lock.created / 1e6 + lock.seconds > Date.now() / 1000)
    ? lock
    : undefined;
}

export async function lock(call: Call, address: Address): Promise<Reply> {
  const { store, user } = call;
  const text = await readText(call);
  if (text === "") throw notImplemented("refreshing a lock");
  const owner = childrenOf(parseXml(text, "d:lockinfo"), "d:owner")[0]?.textContent ?? "";
  const item = existing(locate(call, address));
  requireWrite(call, item);
  if (lockOn(item)) throw davError(423, "webdav: locked");
  const [, seconds] = /^Second-(\d+)/.exec(header(call, "timeout") ?? "") ?? [];
  const made = {
    token: `urn:uuid:${randomUUID()}`,
    user: user.id,
    created: store.now(),
    seconds: seconds ? Number(seconds) : undefined,
  };
  store.transaction(() => store.items.put({ ...item, lock: made }));
  const active = [
    KIND,
    element("d:depth", header(call, "depth") ?? "infinity"),
    element("d:owner", escapeXml(owner)),
    element("d:timeout", seconds ? `Second-${seconds}` : "Infinite"),
    tokenOf(made),
    element("d:lockroot", element("d:href", escapeXml([".", ...address.path].join("/")))),
    holderOf(call, made),
  ];
  const discovery = element("d:lockdiscovery", element("d:activelock", active.join("")));
  return {
    status: 200,
    headers: { "content-type": "application/xml; charset=utf-8", "lock-token": `<${made.token}>` },
    body: `<d:prop xmlns:d="${DAV}" xmlns:oc="${OWNCLOUD}">${discovery}</d:prop>`,
  };
}

export function unlock(call: Call, address: Address): Reply {
  const item = existing(locate(call, address));
  requireWrite(call, item);
  const held = lockOn(item);
  if (!held) throw davError(500, "unlock: error: aborted: lock does not exist");
  if (header(call, "lock-token") !== `<${held.token}>`) throw davError(423, "webdav: locked");
  if (held.user !== call.user.id) throw davError(403, "webdav: forbidden");
  call.store.transaction(() => call.store.items.put({ ...item, lock: undefined }));
  return { status: 204 };
}

/** The value of `lockdiscovery`. */
export function describeLock(call: Call, item: Item): string | undefined {
  const held = lockOn(item);
  if (!held) return undefined;
  const owner = element("d:owner", `${held.user}@${call.origin}`);
  const timeout = element("d:timeout", held.seconds === undefined ? "Infinity" : `Second-${held.seconds}`);
  return element(
    "d:activelock",
    KIND + element("d:depth", "Infinity") + owner + holderOf(call, held) + timeout + tokenOf(held),
  );
}

/** The lock that stands in the way of a write, which is none for a request that shows its token. */
export function lockAgainst(call: Call, item: Item): Lock | undefined {
  const held = lockOn(item);
  return held && !header(call, "if")?.includes(held.token) ? held : undefined;
}

export function requireUnlocked(call: Call, item: Item, verb = ""): void {
  const held = lockAgainst(call, item);
  if (held) throw davError(423, `${verb && `${verb}: `}error: locked by ${held.token}`);
}

const KIND = element("d:locktype", "<d:write/>") + element("d:lockscope", "<d:exclusive/>");

function tokenOf({ token }: Lock): string {
  return element("d:locktoken", element("d:href", token));
}

function holderOf({ store }: Call, { user, created }: Lock): string {
  const name = escapeXml(store.users.get(user)?.displayName ?? "");
  return (
    element("oc:ownername", name) + element("oc:locktime", dateOf(created).toISOString().replace(/\.\d+/, ""))
  );
}
