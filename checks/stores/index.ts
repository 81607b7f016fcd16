import { posix } from "node:path";
import { HttpClient, basicAuth } from "../../core/support/http.js";
import type { Task } from "../../core/support/reporter.js";
import { trustOf } from "../../core/support/ca-file.js";
import { JoplinApi } from "../../provisioners/joplin/api.js";
import type { Connector } from "../connector.js";
import type { Setting } from "../setting.js";
import { folderOf, type Subject } from "../subjects.js";
import { DriveStore } from "./drive.js";
import { FolderStore, SCRATCH_FOLDER } from "./folder.js";
import { MaildirStore, scratchPathOf } from "./maildir.js";
import { NoteStore } from "./notes.js";
import type { Store } from "./store.js";

export type Backends = Pick<Setting, "config" | "connection" | "manifest" | "targets">;

export async function storeFor(subject: Subject, connector: Connector, task: Task): Promise<Store> {
  if (subject === "files" && connector.usesFolder) return new FolderStore(connector.filesDir);
  return backendStore(subject, connector.setting, task);
}

/** Each store is rooted in the test user's own place, and has only that user's rights. */
export async function backendStore(
  subject: Subject,
  { config, connection, manifest, targets }: Backends,
  task: Task,
  fileFolder = SCRATCH_FOLDER,
): Promise<Store> {
  const { user, timeoutMs } = config;
  const client = async (backend: "radicale" | "ocis", url: string, caFile?: string): Promise<HttpClient> => {
    const name = targets.find((target) => target.name === backend)?.label ?? backend;
    const trust = await trustOf({ caFile, insecure: config[backend]?.insecure }, config.state);
    const headers = basicAuth(user, connection[backend].password);
    return new HttpClient({ name, url, headers, trust, timeoutMs }, task);
  };

  switch (subject) {
    case "files": {
      const { webdavUrl, caFile } = connection.ocis;
      const trashUrl = new URL(`../trash-bin/${posix.basename(webdavUrl)}/`, webdavUrl).href;
      const at = (url: string): Promise<HttpClient> => client("ocis", url, caFile ?? undefined);
      return new DriveStore(await at(webdavUrl), await at(trashUrl), user, fileFolder);
    }
    case "notes": {
      const { url, token } = connection.joplin;
      return new NoteStore(new JoplinApi(Number(new URL(url).port), token, { ...task, timeoutMs }));
    }
    case "mail":
      return new MaildirStore(connection.mail.root, folderOf(scratchPathOf(manifest)));
    default: {
      const { calendarUrl, addressbookUrl } = connection.radicale;
      const collection = subject === "contacts" ? addressbookUrl : calendarUrl;
      const home = await client("radicale", new URL("..", collection).href, config.radicale?.caFile);
      const { DavStore } = await import("./dav.js");
      return new DavStore(subject, home, posix.basename(collection));
    }
  }
}
