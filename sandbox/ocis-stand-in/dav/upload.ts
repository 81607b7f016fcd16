import { type Call, header, notImplemented, refusal, type Reply } from "../http.js";
import { etagOf } from "../ids.js";
import type { Checksums, Content, Instant, Item } from "../store/records.js";
import type { Store } from "../store/store.js";
import { createFile, type Slot } from "../store/tree.js";
import { overwrite, versionCollides } from "../store/versions.js";
import type { Address } from "./address.js";
import { identityHeaders, numericZoneDate } from "./download.js";
import { locate, requireWrite, validateName, writableSlot } from "./locate.js";
import { lockAgainst } from "./locks.js";
import { davError } from "./xml.js";

export async function upload(call: Call, address: Address): Promise<Reply> {
  const { store, request } = call;
  for (const name of ["content-range", "oc-chunked"]) {
    if (header(call, name) !== undefined) throw notImplemented(`uploads in parts (${name})`);
  }
  validateName(address);
  if (header(call, "content-length") === undefined) throw refusal(400);
  const mtime = mtimeOf(call);
  const claimed = claimedChecksum(call);
  // Checked before the upload so that it fails early, and after it because the tree may have changed since.
  targetOf(call, address);
  // The request must outlive a failed write, or the client would never hear of a full disk.
  const content = await store.blobs
    .write(request.iterator({ destroyOnReturn: false }))
    .finally(() => request.resume());
  try {
    if (claimed && content.checksums[claimed.algorithm] !== claimed.value) {
      throw davError(400, "The computed checksum does not match the one received from the client.");
    }
    const target = targetOf(call, address);
    const file = store.transaction(() => writeFile(store, target, content, mtime ?? store.now()));
    return {
      status: "id" in target ? 204 : 201,
      headers: {
        ...identityHeaders(file),
        "last-modified": numericZoneDate(file.modified),
        "x-oc-mtime": mtime === undefined ? undefined : "accepted",
      },
    };
  } finally {
    store.dropIfUnused(content.blob);
  }
}

/** Overwrites a file, or creates one in a free slot. */
export function writeFile(store: Store, target: Item | Slot, content: Content, modified: Instant): Item {
  if (!("id" in target)) return createFile(store, target, content.size > 0 ? content : { size: 0 }, modified);
  // So after an overwrite that changed the content and kept the mtime, oCIS fails every further one.
  if (versionCollides(store, target)) throw refusal(500);
  return overwrite(store, target, content, modified);
}

function targetOf(call: Call, address: Address): Item | Slot {
  const place = locate(call, address);
  const { item } = place;
  if (!item) return writableSlot(call, place);
  requireWrite(call, item);
  if (lockAgainst(call, item)) throw refusal(423);
  // HTTP asks for 412 in the last two cases. These are the statuses that oCIS gave.
  if (item.isFolder) throw refusal(409);
  if ((header(call, "if-match") ?? etagOf(item)) !== etagOf(item)) throw refusal(409);
  if (header(call, "if-none-match") === "*") throw refusal(500);
  return item;
}

function mtimeOf(call: Call): Instant | undefined {
  const text = header(call, "x-oc-mtime");
  if (text === undefined) return undefined;
  const [, seconds, fraction = ""] = /^(-?\d{1,10})(?:\.(\d+))?$/.exec(text) ?? [];
  if (seconds === undefined) throw davError(400, "X-OC-Mtime must be seconds since 1970");
  return Number(seconds) * 1e6 + Number(fraction.padEnd(6, "0").slice(0, 6));
}

function claimedChecksum(call: Call): { algorithm: keyof Checksums; value: string } | undefined {
  const text = header(call, "upload-checksum") ?? header(call, "oc-checksum");
  if (!text) return undefined;
  const [, algorithm, value = ""] = /^(SHA1|MD5|ADLER32)[: ](.*)$/i.exec(text) ?? [];
  if (!algorithm) throw davError(400, "The checksum must be SHA1, MD5 or ADLER32, a colon and the value");
  return { algorithm: algorithm.toUpperCase() as keyof Checksums, value };
}
