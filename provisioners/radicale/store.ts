import type { Context } from "../../core/engine/provisioner.js";
import type { DavPlacement, Role, Share, Store, Stored } from "../../core/engine/store.js";
import type { Container, Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { assertContained } from "../../core/support/paths.js";
import { placeholderTask } from "./bulk-body.js";
import { recordedSize } from "./data.js";
import { download, get, storedOf } from "./download.js";
import { failsOnLogin } from "./free-name.js";
import { Home } from "./home.js";
import { REAL_ATTENDEE, hasRealAttendee, invitationOf } from "./invitations.js";
import { accessOf, type Access } from "./job.js";
import { HtpasswdLogin } from "./login.js";
import { ownCollection, type OwnCollection } from "./own-collection.js";
import type { RadicaleSettings } from "./settings.js";
import { shareCollection } from "./shares.js";
import { expireSyncToken } from "./sync-token.js";
import { Writer } from "./writer.js";

export async function openStore(settings: RadicaleSettings, context: Context): Promise<Store> {
  const home = await Home.open(settings, context);
  await new HtpasswdLogin(settings, context, () => failsOnLogin(home)).assertMarked();
  home.allowFor(recordedSize(context));
  return new RadicaleStore(accessOf(settings, context, home));
}

/** Each write asks for the collection's mark again, since a share or a symlink may have taken its place. */
class RadicaleStore implements Store {
  private readonly home: Home;
  private readonly writer: Writer;

  constructor(private readonly access: Access) {
    this.home = access.home;
    this.writer = new Writer(access.home);
  }

  async put({ kind, path }: DavPlacement, bytes: Buffer): Promise<Stored> {
    const [folder, name] = namesIn(path);
    const text = bytes.toString();
    if (!this.access.alone && hasRealAttendee(text))
      throw new McptestError("refused", `"${path}" has ${REAL_ATTENDEE}.`, "Add .invalid to the address.");
    const collection = await ownCollection(this.home, folder, holderOf(kind));
    let answer = await this.writer.putItem(collection, name, text, undefined, [409, 412]);
    if (answer.status === 412)
      answer = await this.writer.putItem(collection, name, text, await this.disarm(collection, name), [409]);
    if (answer.status !== 409) return { kind, path, etag: answer.headers.etag };
    throw new McptestError(
      "server",
      `Radicale rejected "${path}", since its UID is that of another item there, or its name is (409).`,
      "Give another `uid`.",
    );
  }

  async list(kind: Kind, container?: string): Promise<Stored[]> {
    const { home, context } = this.access;
    const found = container === undefined ? await home.collections() : [await home.collection(container)];
    const stored: Stored[] = [];
    for (const collection of found) {
      if (collection?.kind !== holderOf(kind) || collection.shared) continue;
      const names = [...(await home.items(collection)).keys()];
      for await (const batch of download(home, context.reporter, collection, names, { mayVanish: true }))
        stored.push(...batch.map((item) => storedOf(collection, item)).filter((one) => one.kind === kind));
    }
    return stored;
  }

  async read(path: string): Promise<Buffer> {
    const { home } = this;
    return (await home.http.send({ method: "GET", path: home.pathOf(...namesIn(path)), expect: [200] })).body;
  }

  async get(path: string): Promise<Stored | undefined> {
    const [folder, name] = namesIn(path);
    const item = await get(this.home, { name: folder }, name, { mayVanish: true });
    return item && storedOf({ name: folder }, item);
  }

  async remove(path: string): Promise<void> {
    const [folder, name] = namesIn(path);
    const collection = await ownCollection(this.home, folder);
    if (!collection) return;
    if (!this.access.alone) await this.disarm(collection, name);
    await this.writer.deleteItem(folder, name);
  }

  async share({ kind, path }: Pick<Container, "kind" | "path">, role: Role, receiver: this): Promise<Share> {
    await ownCollection(this.home, path, kind === "addressbook" ? kind : "calendar");
    return { path: `${await shareCollection(this.access, path, role, receiver.access)}/` };
  }

  expireSyncToken(collection: string): Promise<void> {
    return expireSyncToken(this.access, collection);
  }

  /** Puts a task in the place of an event with real attendees, so that nobody is mailed. Gives the item's ETag. */
  private async disarm(collection: OwnCollection, name: string): Promise<string | undefined> {
    const item = await get(this.home, collection, name, { mayVanish: true });
    const invitation = !this.access.alone && item && invitationOf(item);
    if (!invitation) return item?.etag;
    const task = placeholderTask(invitation.uid);
    return (await this.writer.putItem(collection, name, task, invitation.etag, [])).headers.etag;
  }
}

function holderOf(kind: Kind): "calendar" | "addressbook" {
  return kind === "contact" ? "addressbook" : "calendar";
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
