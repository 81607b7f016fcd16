import type { Trust } from "../../core/http-transport.js";

export interface OcisSettings {
  readonly url: string;
  /** What errors call the server. */
  readonly label: string;
  readonly trust?: () => Promise<Trust>;
  readonly admin: {
    readonly user: string;
    /** Asked for only when it is needed, so that a reset works without it. */
    password(): Promise<string>;
  };
}

/** Kept in our state, since finding the drive costs a request and each request costs a password hash. */
export interface OcisEvidence {
  readonly driveId: string;
  /** The digest of the files and folders that `folders` holds for. */
  readonly seed: string;
  /** The path and ETag of each folder that was as seeded, all the way down. The home is "". */
  readonly folders: readonly (readonly [string, string])[];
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
