import type { OutgoingHttpHeaders } from "node:http";
import { type Call, header, notImplemented, Refusal, type Reply } from "../http.js";
import { dateOf, etagOf, fileIdOf } from "../ids.js";
import { mediaTypeOf } from "../media-type.js";
import type { Instant, Item } from "../store/records.js";
import type { Address } from "./address.js";
import { existing, locate } from "./locate.js";

/** oCIS writes the zone as a number in headers and in the trash, which HTTP does not allow. */
export function numericZoneDate(instant: Instant): string {
  return dateOf(instant).toUTCString().replace("GMT", "+0000");
}

export function identityHeaders(item: Item): OutgoingHttpHeaders {
  return { etag: etagOf(item), "oc-etag": etagOf(item), "oc-fileid": fileIdOf(item) };
}

export function download(call: Call, address: Address): Reply {
  const place = locate(call, address);
  if (place.isShares === true || (call.method === "GET" && place.item?.isFolder)) return { status: 200 };
  return send(call, existing(place));
}

/** Answers GET and HEAD. Like oCIS, it ignores conditional headers. */
export function send(call: Call, item: Item): Reply {
  const type = mediaTypeOf(item);
  const headers = {
    ...identityHeaders(item),
    "content-type": type,
    "content-length": item.size,
    "last-modified": numericZoneDate(item.modified),
    "oc-checksum": item.checksums && `SHA1:${item.checksums.SHA1}`,
    "accept-ranges": item.isFolder ? undefined : "bytes",
  };
  if (call.method === "HEAD") return { status: 200, headers };
  const range = rangeOf(header(call, "range"), item.size);
  return {
    status: range ? 206 : 200,
    headers: {
      ...headers,
      "content-type": type.startsWith("text/") ? `${type}; charset=UTF-8` : type,
      "content-disposition": `attachment; filename*=UTF-8''${encodeHeaderValue(item.name)}`,
      ...(range && {
        "content-length": range.end - range.start + 1,
        "content-range": `bytes ${range.start}-${range.end}/${item.size}`,
      }),
    },
    body: item.blob && call.store.blobs.read(item.blob, range),
  };
}

function rangeOf(text: string | undefined, size: number): { start: number; end: number } | undefined {
  if (text === undefined) return undefined;
  if (text.includes(",")) throw notImplemented("several ranges in one request");
  const [, first = "", last = ""] = /^bytes=(\d*)-(\d*)$/.exec(text) ?? [];
  const start = first === "" ? Math.max(size - Number(last), 0) : Number(first);
  const end = first === "" || last === "" ? size - 1 : Math.min(Number(last), size - 1);
  if (start > end) throw new Refusal({ status: 416, headers: { "content-range": `bytes */${size}` } });
  return { start, end };
}

/** RFC 8187. */
function encodeHeaderValue(text: string): string {
  return encodeURIComponent(text).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
}
