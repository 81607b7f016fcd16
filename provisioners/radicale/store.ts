import type { Context } from "../../core/engine/provisioner.js";
import type { DavPlacement, Store, Stored } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { assertContained } from "../../core/support/paths.js";
import { placeholderTask } from "./bulk-body.js";
import { recordedSize } from "./data.js";
import { download, get } from "./download.js";
import { failsOnLogin } from "./free-name.js";
import { Home, type LiveCollection } from "./home.js";
import { REAL_ATTENDEE, hasRealAttendee, invitationOf } from "./invitations.js";
import { HtpasswdLogin } from "./login.js";
import { hasMark } from "./properties.js";
import type { RadicaleSettings } from "./settings.js";
import { sharedInPlaceOf } from "./shares.js";
import { Writer } from "./writer.js";

export async function openStore(settings: RadicaleSettings, context: Context): Promise<Store> {
  const home = await Home.open(settings, context);
  await new HtpasswdLogin(settings, context, () => failsOnLogin(home)).assertMarked();
  home.allowFor(recordedSize(context));
  return new RadicaleStore(home, context, !settings.knownSetup);
}

class RadicaleStore implements Store {
  private readonly writer: Writer;
  private readonly writable = new Map<string, Promise<LiveCollection>>();

  /** @param mayMail Whether the server may mail an event's attendees. */
  constructor(
    private readonly home: Home,
    private readonly context: Context,
    private readonly mayMail: boolean,
  ) {
    this.writer = new Writer(home);
  }

  async put({ kind, path }: DavPlacement, bytes: Buffer): Promise<Stored> {
    const [folder, name] = namesIn(path);
    const text = bytes.toString();
    if (this.mayMail && hasRealAttendee(text))
      throw new McptestError("refused", `"${path}" has ${REAL_ATTENDEE}.`, "Add .invalid to the address.");
    const collection = await this.toWriteIn(folder);
    let answer = await this.writer.putItem(collection, name, text, undefined, [412]);
    if (answer.status === 412)
      answer = await this.writer.putItem(collection, name, text, await this.disarm(collection, name), []);
    return { kind, path, etag: answer.headers.etag };
  }

  async list(kind: Kind, container?: string): Promise<Stored[]> {
    const { home, context } = this;
    const found = container === undefined ? await home.collections() : [await home.collection(container)];
    const stored: Stored[] = [];
    for (const collection of found) {
      if (collection?.kind !== (kind === "contact" ? "addressbook" : "calendar") || collection.shared)
        continue;
      const names = [...(await home.items(collection)).keys()];
      for await (const batch of download(home, context.reporter, collection, names, { mayVanish: true }))
        for (const { name, etag, content: bytes } of batch)
          if (kind === "contact" || bytes.includes(kind === "task" ? "\nBEGIN:VTODO" : "\nBEGIN:VEVENT"))
            stored.push({ kind, path: `${collection.name}/${name}`, etag, bytes });
    }
    return stored;
  }

  async read(path: string): Promise<Buffer> {
    const { home } = this;
    return (await home.http.send({ method: "GET", path: home.pathOf(...namesIn(path)), expect: [200] })).body;
  }

  async remove(path: string): Promise<void> {
    const [folder, name] = namesIn(path);
    const collection = await this.toWriteIn(folder);
    if (this.mayMail) await this.disarm(collection, name);
    await this.writer.deleteItem(folder, name);
  }

  /** Puts a task in the place of an event with real attendees, so that nobody is mailed. Gives the item's ETag. */
  private async disarm(collection: LiveCollection, name: string): Promise<string | undefined> {
    const item = await get(this.home, collection, name, { mayVanish: true });
    const invitation = this.mayMail && item && invitationOf(item);
    if (!invitation) return item?.etag;
    const task = placeholderTask(invitation.uid);
    return (await this.writer.putItem(collection, name, task, invitation.etag, [])).headers.etag;
  }

  private toWriteIn(name: string): Promise<LiveCollection> {
    const collection = this.writable.get(name) ?? ownCollection(this.home, name);
    this.writable.set(name, collection);
    return collection;
  }
}

/** Without our mark it may be a symlink to a real user's collection. */
async function ownCollection(home: Home, name: string): Promise<LiveCollection> {
  const [collection, isMarked] = await Promise.all([home.collection(name), hasMark(home, name)]);
  if (collection?.shared) throw sharedInPlaceOf(name);
  if (collection && isMarked) return collection;
  throw new McptestError(
    "refused",
    `The collection "${name}" in Radicale is gone, or does not carry mcptest's mark.`,
    "Write only to a seeded collection. `mcptest reset` restores those.",
  );
}

function namesIn(path: string): [collection: string, item: string] {
  assertContained(path);
  const [collection = "", item, ...deeper] = path.split("/");
  if (item !== undefined && deeper.length === 0) return [collection, item];
  throw new McptestError(
    "usage",
    `"${path}" is not the path of an item in Radicale.`,
    "Give COLLECTION/NAME.",
  );
}
