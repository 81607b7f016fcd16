import mime from "mime";
import type { Item } from "./store/records.js";

/** Common extensions for which oCIS has another name than the `mime` package. */
const AS_ON_OCIS = new Map([
  ["bmp", "image/x-ms-bmp"],
  ["js", "application/javascript"],
  ["m4a", "audio/x-m4a"],
  ["tgz", "application/gzip"],
  ["wav", "audio/x-wav"],
  ["xml", "text/xml"],
]);

/** By the extension alone: oCIS ignores both the content and the Content-Type of an upload. */
export function mediaTypeOf({ name, isFolder }: Pick<Item, "name" | "isFolder">): string {
  if (isFolder) return "httpd/unix-directory";
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
  return AS_ON_OCIS.get(extension) ?? mime.getType(extension) ?? "application/octet-stream";
}
