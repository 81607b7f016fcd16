export interface ItemEvidence {
  /** Of the fixture. */
  sha256: string;
  /** Radicale rewrites what it stores, so an ETag can be recorded but not predicted. */
  etag: string;
  /** Where Radicale cannot hold the fixture: what it changed, and the checksum of what it made of it. */
  altered?: { properties: string[]; sha256: string; keyHolds?: true };
}

export interface CollectionEvidence {
  /** The ETag that the collection had when it matched the seed with this digest. */
  settled?: { etag: string; seed: string };
  /** The digest of its files when it last had that ETag, if the server is ours. */
  files?: string;
  propertyNames: string[];
  items: Record<string, ItemEvidence>;
  /** The line that a bulk load put in its items. A repair writes it too, so that the same bytes come back. */
  prodid?: string;
  /** A bulk load was sent to the collection with this ETag, and may land until this time. */
  loading?: { etag: string; until: number };
}

export interface Evidence {
  collections: Record<string, CollectionEvidence>;
  /** The name and ETag of each extra collection that the server would not let us delete. */
  undeletable: [string, string][];
  /** The number of seeded items. */
  size?: number;
}
