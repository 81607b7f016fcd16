import { openStore } from "../../core/engine/open-store.js";
import type { Store } from "../../core/engine/store.js";
import type { Task } from "../../core/support/reporter.js";
import { JoplinApi } from "../../provisioners/joplin/api.js";
import type { Setting } from "../mapping/setting.js";
import { SUBJECTS, type Subject } from "../mapping/subjects.js";
import type { StoreAdapter } from "./adapter.js";
import { DriveAdapter } from "./drive.js";
import { SCRATCH_FOLDER } from "./folder.js";
import { MaildirAdapter } from "./maildir.js";
import { makeshiftMailbox, makeshiftNotebook } from "./makeshift.js";
import { NoteAdapter } from "./notes.js";

export type Backends = Pick<Setting, "project" | "config" | "connection" | "manifest" | "targets">;

/** The items come from the backend's store, and their URLs from the connection, as a client is told them. */
export async function backendAdapter(
  subject: Subject,
  { project, config, connection, manifest, targets }: Backends,
  task: Task,
  folder = SCRATCH_FOLDER,
): Promise<StoreAdapter> {
  const { backend } = SUBJECTS[subject];
  const target = targets.find(({ name }) => name === backend);
  const open = (): Promise<Store> => openStore(project, backend, task);

  switch (subject) {
    case "files": {
      const { webdavUrl } = connection.ocis;
      const server = target?.label ?? backend;
      return new DriveAdapter(open, { server, user: config.user, webdavUrl, folder });
    }
    case "notes": {
      if (manifest.containers("notebook").length > 0) return new NoteAdapter(open);
      const { url, token } = connection.joplin;
      const { port } = new URL(target?.address ?? url);
      const api = new JoplinApi(Number(port), token, { ...task, timeoutMs: config.timeoutMs });
      return new NoteAdapter(open, makeshiftNotebook(api));
    }
    case "mail": {
      const makeshift =
        manifest.containers("mailbox").length > 0 ? undefined : makeshiftMailbox(connection.mail.root);
      return new MaildirAdapter(open, manifest, makeshift);
    }
    default: {
      const { calendarUrl, addressbookUrl } = connection.radicale;
      const { DavAdapter } = await import("./dav.js");
      const isCard = subject === "contacts";
      const seeded = manifest.containers(isCard ? "addressbook" : "calendar").map(({ path }) => path);
      return new DavAdapter(open, subject, isCard ? addressbookUrl : calendarUrl, seeded);
    }
  }
}
