import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { processIn } from "../../sandbox/processes.js";
import { defineBackend } from "../backend.js";
import type { Keys } from "./schema.js";
import type { MailSettings } from "./settings.js";

export interface MailSection extends Pick<Keys, "root" | "smtp"> {
  readonly imap?: { readonly command?: readonly string[] };
}

export interface MailConnection {
  readonly root: string;
}

const LABELS = { imap: "IMAP server", smtp: "SMTP server" };

export const mail = defineBackend<Keys, MailSection, MailConnection>({
  name: "mail",
  kinds: ["mail"],
  containers: ["mailbox"],
  moreParts: ["imap", "smtp"],
  schema: () => import("./schema.js"),
  resolve: ({ root, imap, smtp }, resolver) => ({
    root: resolver.path("root", root, "wiped"),
    ...(imap && { imap: { command: resolver.command(imap === true ? undefined : imap.command) } }),
    ...(smtp && { smtp }),
  }),
  forWorker: (section, own) => ({ ...section, root: own.folder("root", section.root) }),
  home: ({ root }) => ({ url: `${pathToFileURL(root).href}/` }),
  programs: async ({ imap }) => (imap ? (await import("./program/index.js")).programsFor(imap.command) : []),

  async wire(section, site) {
    const { user, state } = site;
    const name = `mail-${user}`;
    const root = section.root ?? join(state.sandbox, name);
    // No user's name has a "+", so these are never another user's root.
    const folderOf = (server: keyof typeof LABELS): string => join(state.sandbox, `${name}+${server}`);
    const servers =
      section.imap || section.smtp
        ? await (await import("./sandbox.js")).mailServers(section, root, site, LABELS)
        : undefined;
    const address = servers?.services.imap?.address;
    const settings: MailSettings = {
      root,
      imap:
        address === undefined
          ? undefined
          : { folder: folderOf("imap"), address, pid: processIn(folderOf("imap")).pid },
      smtp: section.smtp ? folderOf("smtp") : undefined,
      retired: (["imap", "smtp"] as const)
        .filter((server) => !section[server])
        .map((server) => ({
          label: LABELS[server],
          folder: folderOf(server),
          ...processIn(folderOf(server)),
        })),
    };
    return {
      label: "Maildir",
      services: { mail: { address: root }, ...servers?.services },
      sandbox: section.root ? undefined : name,
      open: async (context) => (await import("./provisioner.js")).openMail(settings, context),
      store: async (context) => (await import("./store.js")).openServedStore(settings, context),
      drift: async (context, manifest) => (await import("./drift.js")).driftOf(settings, context, manifest),
      connection: () => ({ root }),
      moreParts: servers?.partsOf,
    };
  },
});
