import type { Trust } from "../core/support/http-transport.js";

export type Protocol = "http" | "imap" | "smtp";

/** One port of the proxy, and the one address to which it forwards. */
export interface Route {
  /** What faults and the log call it. */
  readonly backend: string;
  readonly port: number;
  readonly target: string;
  readonly trust?: Trust;
  /** The backend's own certificate, with which the proxy ends a mail client's TLS. */
  readonly identity?: { readonly key: string; readonly cert: string };
  /** The members of JSON answers below a path in which the backend gives its own address. */
  readonly links?: { readonly below: string; readonly member: string };
}

/** What the proxy's process reads when it starts. */
export interface Settings {
  readonly control: { readonly port: number; readonly secret: string };
  readonly routes: readonly Route[];
}

export const LOOPBACK = "127.0.0.1";

/** Undefined for an address that cannot be proxied, such as a folder. */
export function protocolOf(address: string): Protocol | undefined {
  return /^(http|imap|smtp)s?:\/\//.exec(address)?.[1] as Protocol | undefined;
}

/** A mail protocol's plain port and its TLS port go by one name. */
export function backendOf(service: string, address: string): string {
  const protocol = protocolOf(address) ?? "http";
  return protocol === "http" ? service : protocol;
}

/** HTTP clients come without TLS, since the key of a user's server is not ours to have. */
export function addressAt(port: number, target: string): string {
  return target.replace(/^https:/, "http:").replace(/(?<=:\/\/)[^/]*/, `${LOOPBACK}:${port}`);
}
