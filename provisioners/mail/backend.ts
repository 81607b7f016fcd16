import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { defineBackend } from "../backend.js";
import type { Keys } from "./schema.js";

export type MailSection = Keys;

export interface MailConnection {
  readonly root: string;
}

export const mail = defineBackend<Keys, MailSection, MailConnection>({
  name: "mail",
  kinds: ["mail"],
  containers: ["mailbox"],
  schema: () => import("./schema.js"),
  resolve: ({ root }, resolver) => ({ root: resolver.path("root", root, "wiped") }),
  forWorker: ({ root }, own) => ({ root: own.folder("root", root) }),
  home: ({ root }) => ({ url: `${pathToFileURL(root).href}/` }),

  wire(section, { user, state }) {
    const name = `mail-${user}`;
    const root = section.root ?? join(state.sandbox, name);
    return {
      label: "Maildir",
      services: { mail: { address: root } },
      sandbox: section.root ? undefined : name,
      open: async (context) => (await import("./provisioner.js")).openMail({ root }, context),
      store: async (context) => (await import("./store.js")).openStore({ root }, context),
      drift: async (context, manifest) => (await import("./drift.js")).driftOf({ root }, context, manifest),
      connection: () => ({ root }),
    };
  },
});
