import { createHash } from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** Only for servers that publish no better checksum. */
export function sha1(data: string | Uint8Array): string {
  return createHash("sha1").update(data).digest("hex");
}

export function digestOf(value: unknown): string {
  return sha256(JSON.stringify(value));
}
