import { posix } from "node:path";
import { HttpClient, basicAuth } from "../../core/http.js";
import type { Task } from "../../core/reporter.js";
import { JoplinApi } from "../../provisioners/joplin/api.js";
import { readTrust } from "../../provisioners/secret-files.js";
import type { Connector } from "../connector.js";
import { folderOf, type Subject } from "../subjects.js";
import { DriveStore } from "./drive.js";
import { FolderStore } from "./folder.js";
import { MaildirStore, scratchPathOf } from "./maildir.js";
import { NoteStore } from "./notes.js";
import type { Store } from "./store.js";

/** Each store is rooted in the test user's own place, and has only that user's rights. */
export async function storeFor(subject: Subject, connector: Connector, task: Task): Promise<Store> {
  const { config, connection, manifest, targets } = connector.setting;
  const { user, timeoutMs } = config;
  const client = async (backend: "radicale" | "ocis", url: string, caFile?: string): Promise<HttpClient> => {
    const name = targets.find((target) => target.name === backend)?.label ?? backend;
    const trust = await readTrust({ caFile, insecure: config[backend]?.insecure });
    const headers = basicAuth(user, connection[backend].password);
    return new HttpClient({ name, url, headers, trust, timeoutMs }, task);
  };

  switch (subject) {
    case "files": {
      if (connector.usesFolder) return new FolderStore(connector.filesDir);
      const { webdavUrl, caFile } = connection.ocis;
      return new DriveStore(await client("ocis", webdavUrl, caFile ?? undefined), user);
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
