import { posix } from "node:path";
import mime from "mime";
import type { Item } from "./store/records.js";

/** By the extension alone: oCIS ignores both the content and the Content-Type of an upload. */
export function mediaTypeOf({ name, isFolder }: Pick<Item, "name" | "isFolder">): string {
  if (isFolder) return "httpd/unix-directory";
  return mime.getType(posix.extname(name)) ?? "application/octet-stream";
}
