import { hash } from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** Only for servers that publish no better checksum. */
export function sha1(data: string | Uint8Array): string {
  return hash("sha1", data);
}

export function digestOf(value: unknown): string {
  return sha256(JSON.stringify(value));
}
