import type { Context } from "../../core/engine/provisioner.js";
import type { FilePlacement, Role, Share, Store, Stored } from "../../core/engine/store.js";
import type { Container, Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { sha1 } from "../../core/support/hash.js";
import { assertContained, foldersAbove } from "../../core/support/paths.js";
import { userClient } from "./client.js";
import { assertMarked, openDrive } from "./data.js";
import { NO_FOLDER, storedOf, type Drive, type Refused } from "./drive.js";
import type { OcisEvidence, OcisSettings } from "./settings.js";

export async function openStore(settings: OcisSettings, context: Context): Promise<Store> {
  const http = await userClient(settings, context);
  const recorded = context.memory.evidence as OcisEvidence | undefined;
  const { drive, root } = await openDrive(http, context, recorded?.driveId);
  await assertMarked(http, context, root);
  return new OcisStore(drive, context);
}

class OcisStore implements Store {
  constructor(
    private readonly drive: Drive,
    private readonly context: Context,
  ) {}

  /** A replacement needs another `modified`: an overwrite that keeps it makes every later PUT fail in oCIS. */
  async put({ path, modified }: FilePlacement, bytes: Buffer): Promise<Stored> {
    assertContained(path);
    const file = { path, modified, sha1: sha1(bytes) };
    let refused = await this.drive.upload(file, bytes);
    if (refused === NO_FOLDER) {
      await this.makeFolders(foldersAbove(path));
      refused = await this.drive.upload(file, bytes);
    }
    this.assertTaken("file", path, refused);
    // This waits until the server has finished the upload. Before that, a client would get 425.
    const entry = await this.drive.stat(path);
    if (!entry) throw this.rejection("file", path, "it is stored under another name, or not at all");
    return storedOf({ ...entry, sha1: file.sha1 });
  }

  async list(_: Kind, container?: string): Promise<Stored[]> {
    const stored: Stored[] = [];
    const folders = [container ?? ""];
    // The loop reaches what it appends.
    for (const folder of folders) {
      for (const entry of (await this.drive.list(folder))?.entries ?? []) {
        if (!entry.isFolder) stored.push(storedOf(entry));
        else if (container === undefined) folders.push(entry.path);
      }
    }
    return stored;
  }

  read(path: string): Promise<Buffer> {
    return this.drive.download(path);
  }

  async get(path: string): Promise<Stored | undefined> {
    assertContained(path);
    const entry = await this.drive.stat(path);
    return entry && !entry.isFolder ? { ...storedOf(entry), bytes: await this.read(path) } : undefined;
  }

  /** It takes a folder too, with all in it. */
  remove(path: string): Promise<void> {
    return this.drive.delete(path);
  }

  async move(from: string, to: string): Promise<boolean> {
    assertContained(to);
    await this.makeFolders(foldersAbove(to));
    return this.drive.move(from, to);
  }

  purge(matches: (path: string) => boolean): Promise<void> {
    return this.drive.deleteFromTrash(matches);
  }

  async share({ path }: Pick<Container, "path">, role: Role, receiver: this): Promise<Share> {
    assertContained(path);
    await this.makeFolders([...foldersAbove(path), path]);
    const folder = await this.drive.stat(path);
    if (!folder?.isFolder) throw new McptestError("usage", `"${path}" is a file.`, "Share a folder.");
    const { shareFolder } = await import("./share-folder.js");
    return shareFolder(this.drive, folder, role, receiver.drive.http, this.context);
  }

  private async makeFolders(paths: readonly string[]): Promise<void> {
    for (const path of paths) this.assertTaken("folder", path, await this.drive.makeFolder(path));
  }

  private assertTaken(what: string, path: string, cause: Refused): void {
    if (cause !== undefined) throw this.rejection(what, path, cause);
  }

  private rejection(what: string, path: string, cause: string): McptestError {
    return new McptestError(
      "server",
      `${this.drive.http.service.name} rejected the ${what} ${JSON.stringify(path)}: ${cause}.`,
      "Choose another path.",
    );
  }
}
