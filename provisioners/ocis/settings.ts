import type { Trust } from "../../core/support/http-transport.js";

export interface OcisSettings {
  readonly url: string;
  /** What errors call the server. */
  readonly label: string;
  readonly trust?: () => Promise<Trust>;
  /** Clears what a sandbox server keeps of a user that it has deleted. */
  readonly afterRemoval?: (userId: string) => Promise<void>;
  readonly admin: {
    readonly user: string;
    /** Asked for only when it is needed, so that a reset works without it. */
    password(): Promise<string>;
  };
}

/** Kept in our state, since finding the drive and the way to sign in costs requests. */
export interface OcisEvidence {
  readonly driveId: string;
  /** What the server's own identity provider calls itself. Null where there is none, so that Basic auth is used. */
  readonly issuer?: string | null;
  /** The checksum of the manifest that `folders` holds for. While that stays, no digest is worked out. */
  readonly manifest?: string;
  /** Each folder that was as seeded, all the way down, and the digest of what was seeded in it. The home is "". */
  readonly folders: readonly (readonly [path: string, etag: string, seed: string])[];
}

/** The only path that leaves out `Shares/`, where a delete would destroy another user's file. */
export function drivePath(driveId: string): string {
  return `dav/spaces/${encodeId(driveId)}/`;
}

/** The `$` stays, as it does in the server's own URLs. */
export function encodeId(id: string): string {
  return encodeURIComponent(id).replaceAll("%24", "$");
}

/** The display name is our mark: the admin can read it, and the user cannot change it. */
export const MARK = "Test account (managed by mcptest)";
