import type { FileStat } from "webdav";
import { z } from "zod";
import { Dav, namesIn } from "../dav/client.js";
import { Refusal } from "../refusal.js";
import type { Call } from "../tool.js";

export interface Entry {
  readonly path: string;
  readonly type: "file" | "directory";
  readonly size: number;
  readonly modified: string;
}

/** A user's personal drive in oCIS. Paths begin at its top. */
export class Drive {
  private constructor(private readonly dav: Dav) {}

  /** By the drive's id, since the other WebDAV addresses lead into folders that other users have shared. */
  static async open(call: Call): Promise<Drive> {
    const url = call.shared("ocis_url", z.url()).replace(/\/$/, "");
    const password = call.own("ocis_users", z.string());
    const { id } = await new Dav("oCIS", url, password, call).ask(
      "personal drive",
      async (client, signal) => {
        const response = await client.customRequest("/graph/v1.0/me/drive", { method: "GET", signal });
        return z.object({ id: z.string() }).parse(await response.json());
      },
    );
    return new Drive(new Dav("oCIS", `${url}/dav/spaces/${id}`, password, call));
  }

  async list(path: string): Promise<Entry[]> {
    const folder = inHome(path);
    const stats = await this.dav.ask(`folder "${path}"`, (client, signal) =>
      client.getDirectoryContents(folder, { signal }),
    );
    return stats
      .map((stat) => entryOf(`${folder}/${stat.basename}`, stat))
      .sort((a, b) => a.path.localeCompare(b.path));
  }

  /** Refuses a folder, so that no call can overwrite or delete one with all that is in it. */
  async statFile(path: string): Promise<Entry> {
    const stat = await this.dav.ask(`file "${path}"`, (client, signal) =>
      client.stat(inHome(path), { signal }),
    );
    const entry = entryOf(inHome(path), stat as FileStat);
    if (entry.type !== "file") throw new Refusal(`"${path}" is a folder.`);
    return entry;
  }

  read(path: string): Promise<Buffer> {
    return this.dav.ask(
      `file "${path}"`,
      async (client, signal) => (await client.getFileContents(inHome(path), { signal })) as Buffer,
    );
  }

  /** Makes the folders above it too. */
  async create(path: string, content: string): Promise<void> {
    const names = namesIn(path);
    await this.dav.ask(`file "${path}"`, async (client, signal) => {
      // oCIS answers If-None-Match with 500, so it takes a look of its own.
      if (await client.exists(inHome(path), { signal })) throw new Refusal(`"${path}" exists already.`);
      for (let depth = 1; depth < names.length; depth++) {
        await client.createDirectory(`/${names.slice(0, depth).join("/")}`, { signal }).catch(unlessItExists);
      }
    });
    await this.write(path, content);
  }

  async write(path: string, content: string): Promise<void> {
    await this.dav.ask(`file "${path}"`, (client, signal) =>
      client.putFileContents(inHome(path), Buffer.from(content), { signal }),
    );
  }

  async delete(path: string): Promise<void> {
    await this.dav.ask(`file "${path}"`, (client, signal) => client.deleteFile(inHome(path), { signal }));
  }
}

function inHome(path: string): string {
  return `/${namesIn(path).join("/")}`;
}

function entryOf(path: string, { type, size, lastmod }: FileStat): Entry {
  return { path: path.replace(/^\/+/, ""), type, size, modified: new Date(lastmod).toJSON() };
}

function unlessItExists(error: { status?: number }): void {
  if (error.status !== 405) throw error;
}
