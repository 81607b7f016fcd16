import { existsSync } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { McptestError } from "../../core/support/errors.js";
import { sha256 } from "../../core/support/hash.js";
import type { LiveItem } from "../../core/engine/provisioner.js";
import { listed } from "../../core/engine/refused-items.js";
import { propfind } from "../../core/support/webdav.js";
import { download } from "./download.js";
import type { LiveCollection } from "./home.js";
import { hasRealAttendee, invitationsIn } from "./invitations.js";
import type { Access } from "./job.js";
import { propertyNames, readProperties } from "./properties.js";
import { sharesOf } from "./shares.js";
import { storagesOf, type Storage } from "./storage-folder.js";

/** Computed from the items or from the history, so no part of what a collection holds. */
const VOLATILE = /\}(getetag|getctag|sync-token|getlastmodified|getcontentlength)$/;
/** It came with Radicale 3.2, as did the skipping of broken items. An older one fails on them instead. */
const COUNT = "{http://radicale.org/ns/}getcontentcount";

interface Contents {
  /** The names of each one's items. */
  readonly collections: ReadonlyMap<LiveCollection, readonly string[]>;
  readonly storage?: Storage;
}

/** An account that is about to be adopted. */
export class ForeignAccount {
  constructor(
    private readonly access: Access,
    private readonly htpasswd: string,
  ) {}

  /** Throws where the adoption could mail somebody or lose an item. */
  async assertAdoptable(): Promise<void> {
    const { collections, storage } = await this.contents();
    if (storage) return this.refuseInvitationsIn(storage);
    const paths: string[] = [];
    for (const [collection, names] of collections) {
      const found = await invitationsIn(this.access, collection, names);
      paths.push(...found.map(({ name }) => `${collection.name}/${name}`));
    }
    refuseInvitations(`collection-root/${this.access.context.user}`, paths);
  }

  /** The same where the password is not known, and setting a new one would be the first write. */
  async assertAdoptableWithoutLogin(): Promise<void> {
    const storages = await this.storages();
    if (storages.length === 0) throw this.outOfSight();
    for (const storage of storages) await this.refuseInvitationsIn(storage);
  }

  async *read(): AsyncIterable<LiveItem> {
    const { home, context } = this.access;
    const { collections, storage } = await this.contents();
    const checksums = new Map<string, string>();
    for (const [collection, names] of collections) {
      const { name, kind } = collection;
      const stored = (await propertyNames(home, name)).filter((property) => !VOLATILE.test(property));
      const properties = Object.fromEntries(await readProperties(home, name, stored));
      yield { path: name, properties: { kind, ...properties } };
      for await (const batch of download(home, context.reporter, collection, names)) {
        for (const item of batch) {
          const path = `${name}/${item.name}`;
          checksums.set(path, sha256(item.content));
          yield { path, content: item.content };
        }
      }
    }
    if (storage) yield* notServed(storage, checksums);
    const shares = await sharesOf(this.access);
    if (shares.length > 0)
      yield { area: "shares", path: "shares.json", content: Buffer.from(JSON.stringify(shares, null, 2)) };
  }

  private async contents(): Promise<Contents> {
    const { home } = this.access;
    const collections = new Map<LiveCollection, string[]>();
    for (const collection of await home.collections()) {
      if (collection.shared) continue;
      if (collection.kind === "other") await this.refuseContentOf(collection.name);
      collections.set(collection, [...(await home.items(collection)).keys()]);
    }
    const served = [...collections].flatMap(([{ name }, items]) =>
      ["", ...items].map((item) => join(name, item)),
    );
    const storage = (await this.storages()).find(({ folder }) =>
      ["", ...served].every((path) => existsSync(join(folder, path))),
    );
    if (storage) return { collections, storage };
    for (const { name } of collections.keys())
      if ((await readProperties(home, name, [COUNT])).has(COUNT)) throw this.outOfSight();
    return { collections };
  }

  private storages(): Promise<Storage[]> {
    return storagesOf(this.access.context.user, this.htpasswd);
  }

  private outOfSight(): McptestError {
    const { user } = this.access.context;
    return new McptestError(
      "refused",
      `Radicale's storage folder cannot be found or read from here, and the server may hide items that it ` +
        `cannot parse. So a copy of "${user}" could lack some that the adoption would destroy.`,
      `Run the command as a user who may read that folder. Or move collection-root/${user} out of it as ` +
        `your copy, remove the login from ${this.htpasswd}, and run the command again.`,
    );
  }

  private async refuseInvitationsIn({ folder, files }: Storage): Promise<void> {
    if (this.access.alone) return;
    const paths: string[] = [];
    for (const path of files)
      if (hasRealAttendee(await readFile(join(folder, path), "utf8"))) paths.push(path);
    refuseInvitations(folder, paths);
  }

  private async refuseContentOf(name: string): Promise<void> {
    const { home } = this.access;
    const listing = await propfind(home.http, home.pathOf(name), 1, ["{DAV:}resourcetype"]);
    if (!listing?.children.length) return;
    throw new McptestError(
      "refused",
      `"${name}" in Radicale is neither a calendar nor an address book, so what it holds cannot be copied.`,
      "Move it out of the user's storage folder.",
    );
  }
}

function refuseInvitations(folder: string, paths: readonly string[]): void {
  if (paths.length === 0) return;
  throw new McptestError(
    "refused",
    listed(
      "These events have attendees with real addresses, whom Radicale may mail if they are removed:",
      paths.toSorted(),
    ),
    `Move their files from ${folder} to a place outside Radicale's storage, which mails nobody, and run the ` +
      "command again. Do not delete them in a calendar app, which would send the cancellations.",
  );
}

/** What the server hides, and files that it serves with other bytes, since it may cut their text short. */
async function* notServed(
  { folder, files, links }: Storage,
  checksums: ReadonlyMap<string, string>,
): AsyncIterable<LiveItem> {
  const area = "storage";
  for (const path of files) {
    const content = await readFile(join(folder, path));
    if (checksums.get(path) !== sha256(content)) yield { area, path, content };
  }
  for (const path of new Set(links.map(dirname))) if (path !== ".") yield { area, path };
  for (const path of links) yield { area, path, properties: { symlink: await readlink(join(folder, path)) } };
}
