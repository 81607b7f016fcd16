import { createHash } from "node:crypto";
import type { Context } from "../../core/engine/provisioner.js";
import type { FilePlacement, Store, Stored } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { assertContained, foldersAbove } from "../../core/support/paths.js";
import { userClient } from "./client.js";
import { assertMarked, openDrive } from "./data.js";
import { NO_FOLDER, type Drive } from "./drive.js";
import type { OcisEvidence, OcisSettings } from "./settings.js";

export async function openStore(settings: OcisSettings, context: Context): Promise<Store> {
  const http = await userClient(settings, context);
  const recorded = context.memory.evidence as OcisEvidence | undefined;
  const { drive, root } = await openDrive(http, context, recorded?.driveId);
  await assertMarked(http, context, root);
  return new OcisStore(drive);
}

class OcisStore implements Store {
  constructor(private readonly drive: Drive) {}

  /** A replacement needs another `modified`: an overwrite that keeps it makes every later PUT fail in oCIS. */
  async put({ kind, path, modified }: FilePlacement, bytes: Buffer): Promise<Stored> {
    assertContained(path);
    const { drive } = this;
    const file = { path, modified, sha1: createHash("sha1").update(bytes).digest("hex") };
    let cause = await drive.upload(file, bytes);
    if (cause === NO_FOLDER) {
      for (const folder of foldersAbove(path)) await drive.makeFolder(folder);
      cause = await drive.upload(file, bytes);
    }
    if (cause === undefined) return { kind, path };
    throw new McptestError(
      "server",
      `${drive.http.service.name} rejected the file ${JSON.stringify(path)}: ${cause}.`,
      "Choose another path.",
    );
  }

  async list(kind: Kind, container?: string): Promise<Stored[]> {
    const stored: Stored[] = [];
    const folders = [container ?? ""];
    // The loop reaches what it appends.
    for (const folder of folders) {
      for (const { path, id, etag, isFolder } of (await this.drive.list(folder))?.entries ?? []) {
        if (!isFolder) stored.push({ kind, path, etag, properties: { fileid: id } });
        else if (container === undefined) folders.push(path);
      }
    }
    return stored;
  }

  read(path: string): Promise<Buffer> {
    return this.drive.download(path);
  }

  /** It takes a folder too, with all in it. */
  remove(path: string): Promise<void> {
    return this.drive.delete(path);
  }

  purge(matches: (path: string) => boolean): Promise<void> {
    return this.drive.deleteFromTrash(matches);
  }
}
