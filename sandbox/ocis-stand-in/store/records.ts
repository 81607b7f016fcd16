/** Microseconds since 1970. */
export type Instant = number;

export interface User {
  readonly id: string;
  readonly name: string;
  readonly displayName: string;
  readonly mail?: string;
  readonly givenName?: string;
  readonly surname: string;
  readonly preferredLanguage?: string;
  readonly enabled: boolean;
  readonly isAdmin: boolean;
  /** Deleted, but kept until it is purged. */
  readonly isRetained?: boolean;
  readonly password?: { readonly salt: string; readonly hash: string };
}

export interface Checksums {
  readonly SHA1: string;
  readonly MD5: string;
  readonly ADLER32: string;
}

export interface Content {
  readonly size: number;
  /** Absent, like the checksums, for a file that was created empty. */
  readonly blob?: string;
  readonly checksums?: Checksums;
}

/** A file or a folder. The root of a personal drive has its owner's id and no parent. */
export interface Item extends Content {
  readonly id: string;
  /** The id of the user whose drive it is in. */
  readonly owner: string;
  readonly parent?: string;
  readonly name: string;
  readonly isFolder: boolean;
  readonly modified: Instant;
  /** From PROPPATCH, by `{namespace}name`. */
  readonly properties?: Readonly<Record<string, string>>;
  readonly lock?: Lock;
  /** Only on the top item of what was deleted. It has no parent then. */
  readonly trashed?: { readonly from: string; readonly at: Instant };
}

export interface Lock {
  readonly token: string;
  /** The id of the user who has taken it. */
  readonly user: string;
  readonly created: Instant;
  /** Absent for a lock that never ends by itself. */
  readonly seconds?: number;
}

export interface Version extends Content {
  readonly id: string;
  readonly file: string;
  readonly modified: Instant;
}

interface Permission {
  readonly id: string;
  readonly item: string;
  readonly created: Instant;
}

export interface Invitation extends Permission {
  readonly receiver: string;
  readonly role: string;
  readonly canWrite: boolean;
  /** Its name in the receiver's Shares folder. Absent once the receiver has declined it. */
  readonly mountName?: string;
}

export interface Link extends Permission {
  readonly type: string;
  readonly displayName: string;
}
