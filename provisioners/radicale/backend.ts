import { ADDRESS_BOOK, CALENDAR } from "../../core/manifest/home.js";
import { trustOf } from "../../core/support/ca-file.js";
import { makeEditable } from "../../sandbox/copied-files.js";
import { defineBackend, type Site, type Wiring } from "../backend.js";
import type { Keys } from "./schema.js";
import type { RadicaleSettings } from "./settings.js";

export type RadicaleSection = Omit<Keys, "command"> & { readonly command?: readonly string[] };

export interface RadicaleConnection {
  readonly url: string;
  readonly password: string;
  readonly calendarUrl: string;
  readonly calendarPath: string;
  readonly addressbookUrl: string;
  readonly addressbookPath: string;
}

export const radicale = defineBackend<Keys, RadicaleSection, RadicaleConnection>({
  name: "radicale",
  kinds: ["event", "task", "contact"],
  containers: ["calendar", "addressbook"],
  schema: () => import("./schema.js"),
  resolve: (keys, resolver) => ({
    ...keys,
    url: resolver.url(keys.url),
    htpasswd: resolver.path("htpasswd", keys.htpasswd),
    caFile: resolver.input(keys.caFile),
    command: resolver.command(keys.command),
  }),
  hasOtherUsers: ({ url }) => url !== undefined,
  programs: async ({ url, command }) =>
    url || command ? [] : [(await import("./program/index.js")).radicale],

  async wire(section, site) {
    const { url, htpasswd, hash, command } = section;
    const mayWrite = site.starting?.dryRun === false;
    if (url && htpasswd)
      return wiringOf(
        { url, htpasswd, hash, trust: () => trustOf(section, site.state.folder, mayWrite) },
        site,
      );

    const slot = await site.slot();
    const { server, ...local } = (await import("./sandbox.js")).sandboxRadicale(slot, command);
    await makeEditable(local.htpasswd, site.starting);
    return {
      ...wiringOf({ ...local, hash: "bcrypt", knownSetup: true }, site),
      services: { radicale: { address: local.url, server } },
      sandbox: slot.name,
    };
  },
});

function wiringOf(settings: RadicaleSettings, { user }: Site): Wiring<RadicaleConnection> {
  return {
    label: "Radicale",
    services: { radicale: { address: settings.url } },
    open: async (context) => (await import("./provisioner.js")).openRadicale(settings, context),
    store: async (context) => (await import("./store.js")).openStore(settings, context),
    connection({ told: { radicale: url = "" }, secret: password }) {
      const calendarUrl = `${url}/${user}/${CALENDAR}/`;
      const addressbookUrl = `${url}/${user}/${ADDRESS_BOOK}/`;
      const calendarPath = new URL(calendarUrl).pathname;
      const addressbookPath = new URL(addressbookUrl).pathname;
      return { url, password, calendarUrl, calendarPath, addressbookUrl, addressbookPath };
    },
  };
}
