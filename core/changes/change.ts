import type { Container, Kind } from "../manifest/schema.js";

/** Null stands for a field that is not set. */
export interface FieldChange {
  readonly before: unknown;
  readonly after: unknown;
}

/** One thing that a client has done to the account since the test began. */
export interface ItemChange {
  readonly action: "created" | "updated" | "deleted" | "moved";
  /** A folder, collection, mailbox or notebook has an entry only where no item in it has one. */
  readonly kind: Kind | Container["kind"];
  /** Of an item that was seeded or added. */
  readonly id?: string;
  /** Where it was created or moved to, and otherwise where it was when the test began. */
  readonly path: string;
  /** Where it was moved from. */
  readonly from?: string;
  /** Of a note, whose path does not tell it from another with its title. */
  readonly uid?: string;
  /** Named as in `expect`. A property of iCalendar or vCard that `expect` lacks has its own name. */
  readonly fields: Readonly<Record<string, FieldChange>>;
}
