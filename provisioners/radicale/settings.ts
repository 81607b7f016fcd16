import type { Trust } from "../../core/support/http-transport.js";

export const HASH_KINDS = ["bcrypt", "md5", "sha256", "sha512", "argon2", "plain"] as const;
export type HashKind = (typeof HASH_KINDS)[number];

export interface RadicaleSettings {
  readonly url: string;
  readonly htpasswd: string;
  /** By default the kind that the file already uses. */
  readonly hash?: HashKind;
  readonly trust?: () => Promise<Trust>;
  /** The server is known to read this htpasswd, to predefine no collections and to have no real users. */
  readonly knownSetup?: boolean;
  /** The server's log file, where we know it. */
  readonly log?: string;
  /** Its `filesystem_folder`, if the server is ours. */
  readonly storage?: string;
}
