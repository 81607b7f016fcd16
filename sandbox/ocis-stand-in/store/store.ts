import { join } from "node:path";
import { Blobs } from "./blobs.js";
import { type Entry, Journal } from "./journal.js";
import type { Content, Instant, Invitation, Item, Link, User, Version } from "./records.js";
import { type Row, Table } from "./table.js";

/** The journal is rewritten once it holds this many more entries than twice the live rows. */
const JOURNAL_SLACK = 5000;

interface Change {
  readonly table: string;
  readonly id: string;
  readonly before: (Row & Partial<Content>) | undefined;
  readonly after: Row | undefined;
}

/** Everything that the stand-in knows: rows in memory, backed by a journal, and file contents beside it. */
export class Store {
  private readonly tables = new Map<string, Table<Row>>();
  private readonly journal: Journal;
  private changes: Change[] | undefined;
  private clock: Instant = 0;

  readonly blobs: Blobs;
  readonly users = this.table<User>("users");
  readonly items = this.table<Item>("items");
  readonly versions = this.table<Version>("versions");
  readonly invitations = this.table<Invitation>("invitations");
  readonly links = this.table<Link>("links");

  readonly childrenOf = this.items.indexBy((item) => item.parent);
  readonly trashOf = this.items.indexBy((item) => item.trashed && item.owner);
  readonly versionsOf = this.versions.indexBy((version) => version.file);
  readonly invitationsTo = this.invitations.indexBy((invitation) => invitation.item);
  readonly invitationsFor = this.invitations.indexBy((invitation) => invitation.receiver);
  readonly linksTo = this.links.indexBy((link) => link.item);

  private readonly usersByName = this.users.indexBy((user) => user.name.toLowerCase());
  private readonly itemsByPlace = this.items.indexBy((item) => item.parent && `${item.parent}/${item.name}`);
  private readonly itemsByBlob = this.items.indexBy((item) => item.blob);
  private readonly versionsByBlob = this.versions.indexBy((version) => version.blob);

  constructor(folder: string) {
    this.blobs = new Blobs(join(folder, "blobs"));
    this.journal = new Journal(join(folder, "journal.jsonl"), ([table, id, row]) => {
      this.tables.get(table)?.load(id, row ?? undefined);
    });
    // A kill leaves the blob of an unfinished upload, or of a file that was just purged.
    for (const blob of this.blobs.list()) this.dropIfUnused(blob);
  }

  userNamed(name: string): User | undefined {
    return this.usersByName(name.toLowerCase())[0];
  }

  child(folder: Item, name: string): Item | undefined {
    return this.itemsByPlace(`${folder.id}/${name}`)[0];
  }

  /** Never the same twice, because ETags are made from it. */
  now(): Instant {
    return (this.clock = Math.max(Date.now() * 1000, this.clock + 1));
  }

  /** Keeps all the changes that `work` makes, or none if it throws or the disk refuses them. */
  transaction<T>(work: () => T): T {
    const changes: Change[] = (this.changes = []);
    let result: T;
    try {
      this.compactIfWasteful();
      result = work();
      if (changes.length > 0) this.journal.append(latestOf(changes));
    } catch (error) {
      for (const { table, id, before } of changes.reverse()) this.tables.get(table)?.load(id, before);
      throw error;
    } finally {
      this.changes = undefined;
    }
    for (const blob of new Set(changes.flatMap(({ before }) => before?.blob ?? []))) this.dropIfUnused(blob);
    return result;
  }

  /** Copies and versions share their blobs, so only the last one to go removes it. */
  dropIfUnused(blob: string): void {
    if (this.itemsByBlob(blob).length + this.versionsByBlob(blob).length === 0) this.blobs.remove(blob);
  }

  /** Leaves no trace of deleted rows on the disk. */
  compact(): void {
    this.journal.rewrite(
      [...this.tables].flatMap(([name, table]) => table.all().map((row): Entry => [name, row.id, row])),
    );
  }

  close(): void {
    this.journal.close();
  }

  private table<T extends Row>(name: string): Table<T> {
    const table = new Table<T>((id, before, after) => {
      if (!this.changes) throw new Error(`The table ${name} was changed outside a transaction.`);
      this.changes.push({ table: name, id, before, after });
    });
    this.tables.set(name, table as unknown as Table<Row>);
    return table;
  }

  private compactIfWasteful(): void {
    const rows = [...this.tables.values()].reduce((sum, table) => sum + table.size, 0);
    if (this.journal.length > 2 * rows + JOURNAL_SLACK) this.compact();
  }
}

function latestOf(changes: readonly Change[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const { table, id, after } of changes) entries.set(`${table}/${id}`, [table, id, after ?? null]);
  return [...entries.values()];
}
