// Everything that a client can see of an account, in a form that two moments can be compared in.
import { createHash } from "node:crypto";
import { lstat, readFile, readdir, readlink } from "node:fs/promises";
import { join } from "node:path";
import type { Account } from "../../dist/index.js";
import { driveIdOf, joplinClient, ocisClient, radicaleClient, searchNotes, type Client } from "./clients.js";

export type Snapshot = Record<string, unknown>;

export const checksum = (data: Buffer | string): string => createHash("sha256").update(data).digest("hex");

const valueOf = (xml: string, name: string): string | undefined =>
  new RegExp(`<(?:\\w+:)?${name}>([^<]*)<`).exec(xml)?.[1];

export async function readRadicale(home: Client): Promise<Snapshot> {
  const snapshot: Snapshot = {};
  for (const [collection, xml] of await home.list("")) {
    // Namespace prefixes and the order of properties vary, and the tokens follow the history.
    snapshot[collection] = [...xml.matchAll(/<(?:\w+:)?([\w-]+)([^>]*)>([^<]*)/g)]
      .map(([, name, attributes, text]) => `${name}${attributes} ${text}`.trim())
      .filter((line) => !/^(sync-token|getlastmodified|getetag|getctag)/.test(line))
      .sort();
    for (const item of (await home.list(collection, "<getetag/>")).keys()) {
      snapshot[decodeURIComponent(collection + item)] = (await home.must("GET", collection + item)).text;
    }
  }
  return snapshot;
}

export async function readDrive(drive: Client, { versions = true } = {}): Promise<Snapshot> {
  const snapshot: Snapshot = {};
  const dav = drive.at("/remote.php/dav/");
  const read = async (folder: string): Promise<void> => {
    for (const [name, xml] of await drive.list(folder, "<getlastmodified/><resourcetype/><oc:fileid/>")) {
      const path = folder + name.replaceAll("&amp;", "&");
      if (name.endsWith("/")) {
        snapshot[decodeURIComponent(path)] = "folder";
        await read(path);
        continue;
      }
      snapshot[decodeURIComponent(path)] = {
        sha256: checksum((await drive.must("GET", path)).body),
        modified: new Date(valueOf(xml, "getlastmodified")!).toISOString(),
        versions: versions
          ? (await dav.list(`meta/${valueOf(xml, "fileid")}/v`, "<getetag/>")).size
          : undefined,
      };
    }
  };
  await read("");
  return { ...snapshot, trash: (await dav.list(`spaces/trash-bin/${driveIdOf(drive)}`)).size };
}

export async function readJoplin(joplin: Client, searches: string[] = []): Promise<Snapshot> {
  const list = async (path: string, fields: string) => {
    const query = `${path}${path.includes("?") ? "&" : "?"}fields=${fields}&order_by=id&limit=100`;
    return (await joplin.must("GET", query)).json.items;
  };
  const noteFields =
    "id,parent_id,title,body,is_todo,todo_due,todo_completed,user_created_time,user_updated_time," +
    "deleted_time,is_conflict,author,source_url,latitude,markup_language,order,application_data,source,is_shared";
  const snapshot: Snapshot = {
    notes: await list("notes?include_deleted=1&include_conflicts=1", noteFields),
    notebooks: await list("search?query=*&type=folder", "id,parent_id,title,deleted_time,icon"),
  };
  for (const { id, title } of await list("tags", "id,title")) {
    snapshot[`tag ${id}`] = { title, notes: await list(`tags/${id}/notes`, "id") };
  }
  for (const resource of await list("resources", "id,title,mime,size,filename")) {
    const { body } = await joplin.must("GET", `resources/${resource.id}/file`);
    snapshot[`resource ${resource.id}`] = { ...resource, sha256: checksum(body) };
  }
  for (const query of searches) snapshot[`search ${query}`] = await searchNotes(joplin, query);
  return snapshot;
}

/** @param exact Also owners and modes, for what must not be touched at all. */
export async function readTree(
  root: string,
  { exact = false, skip = /^$/ } = {},
  folder = "",
): Promise<Snapshot> {
  const snapshot: Snapshot = {};
  for (const name of await readdir(join(root, folder))) {
    const path = join(folder, name);
    if (skip.test(path)) continue;
    const stats = await lstat(join(root, path));
    const rights = exact ? { uid: stats.uid, gid: stats.gid, mode: stats.mode } : {};
    if (stats.isSymbolicLink()) snapshot[path] = { link: await readlink(join(root, path)) };
    else if (stats.isDirectory())
      Object.assign(snapshot, { [`${path}/`]: rights }, await readTree(root, { exact, skip }, path));
    else
      snapshot[path] = {
        sha256: checksum(await readFile(join(root, path))),
        modified: stats.mtime.toISOString(),
        ...rights,
      };
  }
  return snapshot;
}

export function clientsOf({ connection }: Account) {
  const { user } = connection;
  return {
    get radicale() {
      return radicaleClient(connection.radicale.url, user, connection.radicale.password);
    },
    get ocis() {
      return ocisClient(user, connection.ocis);
    },
    get joplin() {
      return joplinClient(connection.joplin);
    },
  };
}

/** All four backends. */
export async function readAccount(account: Account, options?: { versions: boolean }): Promise<Snapshot> {
  const clients = clientsOf(account);
  const markers = account.manifest.ofKind("note").flatMap(({ marker }) => marker ?? []);
  const [radicale, ocis, joplin, mail] = await Promise.all([
    readRadicale(clients.radicale),
    readDrive(clients.ocis, options),
    readJoplin(clients.joplin, [...markers, "damaged"]),
    readTree(account.connection.mail.root, { skip: /^\.mcptest-mark$/ }),
  ]);
  return { radicale, ocis, joplin, mail };
}
