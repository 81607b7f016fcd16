// What the engine needs to know of each target. A provisioner's code is loaded only when it is used.
import type { Secrets } from "../core/engine/provisioner.js";
import type { LocalServer, Target } from "../core/engine/target.js";
import { joplinUrl, unitCommands, type JoplinSettings } from "./joplin/settings.js";
import type { MailSettings } from "./mail/provisioner.js";
import type { OcisSettings } from "./ocis/settings.js";
import type { RadicaleSettings } from "./radicale/settings.js";
import type { ServerConfigSettings } from "./server-config/settings.js";

export const TARGET_NAMES = ["radicale", "ocis", "joplin", "mail", "server-config"] as const;

/** Where a target runs. A sandbox is known by its name, so its port and the project's folder may change. */
export interface Hosting {
  readonly sandbox?: string;
  readonly server?: LocalServer;
}

function placed(
  address: string,
  { sandbox, server }: Hosting,
  location = address,
): Pick<Target, "address" | "location" | "sandbox" | "server"> {
  return {
    address,
    server,
    sandbox: sandbox !== undefined,
    location: sandbox === undefined ? location : `sandbox ${sandbox}`,
  };
}

export function radicaleTarget(settings: RadicaleSettings, hosting: Hosting = {}): Target {
  return {
    name: "radicale",
    label: "Radicale",
    kinds: ["event", "task", "contact"],
    containers: ["calendar", "addressbook"],
    hasOtherUsers: hosting.sandbox === undefined,
    ...placed(settings.url, hosting),
    open: async (context) => (await import("./radicale/provisioner.js")).openRadicale(settings, context),
  };
}

export function ocisTarget(settings: OcisSettings, hosting: Hosting = {}): Target {
  return {
    name: "ocis",
    label: settings.label,
    kinds: ["file"],
    containers: ["folder"],
    hasOtherUsers: hosting.sandbox === undefined,
    ...placed(settings.url, hosting),
    open: async (context) => (await import("./ocis/provisioner.js")).openOcis(settings, context),
  };
}

export function joplinTarget(
  settings: JoplinSettings,
  user: string,
  app: LocalServer,
  hosting: Hosting,
): Target {
  return {
    name: "joplin",
    label: "Joplin",
    kinds: ["note"],
    containers: ["notebook"],
    ...placed(joplinUrl(settings.port), hosting, settings.profile),
    app,
    handOver: settings.externalCommand && unitCommands(settings.profile, user),
    open: async (context) => (await import("./joplin/provisioner.js")).openJoplin(settings, context),
    async recoverSecrets(adopting): Promise<Secrets> {
      const profile = new (await import("./joplin/profile.js")).Profile(settings.profile, user);
      const token = adopting || (await profile.readMark()) ? await profile.token() : undefined;
      return token === undefined ? {} : { joplin: token };
    },
  };
}

export function mailTarget(settings: MailSettings, hosting: Hosting = {}): Target {
  return {
    name: "mail",
    label: "Maildir",
    kinds: ["mail"],
    containers: ["mailbox"],
    ...placed(settings.root, hosting),
    open: async (context) => (await import("./mail/provisioner.js")).openMail(settings, context),
  };
}

export function serverConfigTarget(settings: ServerConfigSettings, user: string): Target {
  return {
    name: "server-config",
    label: "Server config",
    kinds: [],
    containers: [],
    ...placed(settings.file, {}, settings.own ? "output" : settings.file),
    last: true,
    open: async (context) =>
      (await import("./server-config/provisioner.js")).openServerConfig(settings, context),
    guard: async (context, provisioning) =>
      (await import("./server-config/guard.js")).guard(settings, context, provisioning),
    async recoverSecrets(adopting) {
      const { ConfigFile } = await import("./server-config/config-file.js");
      return new ConfigFile(settings, { user, secrets: {} }).secrets(adopting);
    },
  };
}
