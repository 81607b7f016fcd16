// A mailbox and a notebook to plant in, for an account that has none. A sweep or the next reset removes them.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../../core/support/hash.js";
import type { JoplinApi } from "../../provisioners/joplin/api.js";
import type { Makeshift } from "./adapter.js";
import { SCRATCH_FOLDER } from "./folder.js";

export const MAKESHIFT_MAILBOX = `${SCRATCH_FOLDER}/INBOX`;
export const MAKESHIFT_NOTEBOOK = {
  uid: sha256(SCRATCH_FOLDER).slice(0, 32),
  title: SCRATCH_FOLDER,
  path: SCRATCH_FOLDER,
};

export function makeshiftMailbox(mailRoot: string): Makeshift {
  return {
    async removeIfEmpty(store) {
      if ((await store.list("mail")).some(({ path }) => path.startsWith(`${SCRATCH_FOLDER}/`))) return;
      await rm(join(mailRoot, SCRATCH_FOLDER), { recursive: true, force: true });
    },
  };
}

export function makeshiftNotebook(api: JoplinApi): Makeshift {
  const { uid: id, title } = MAKESHIFT_NOTEBOOK;
  return {
    async make() {
      const { status } = await api.get(`folders/${id}`, [200, 404], { fields: "id" });
      if (status === 404) await api.write("POST", "folders", { id, title });
    },
    async removeIfEmpty(store) {
      if ((await store.list("note", id)).length === 0) await api.delete(`folders/${id}`);
    },
  };
}
