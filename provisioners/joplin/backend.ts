import { join } from "node:path";
import type { Secrets } from "../../core/engine/provisioner.js";
import { defineBackend } from "../backend.js";
import type { Keys } from "./schema.js";
import { DEFAULT_PORT, joplinEnvironment, joplinUrl, unitCommands } from "./settings.js";

export type JoplinSection = Omit<Keys, "command"> & { readonly command?: readonly string[] };

export interface JoplinConnection {
  readonly url: string;
  readonly token: string;
}

export const joplin = defineBackend<Keys, JoplinSection, JoplinConnection>({
  name: "joplin",
  kinds: ["note"],
  containers: ["notebook"],
  schema: () => import("./schema.js"),
  resolve: (keys, resolver) => ({
    ...keys,
    profile: resolver.path("profile", keys.profile, "wiped"),
    command: resolver.command(keys.command),
  }),
  // On a free port and started by us, so that a worker needs no setting and no unit of its own.
  forWorker: ({ profile, command }, own) => ({ profile: own.folder("profile", profile), command }),
  programs: async ({ command }) => (command ? [] : [(await import("./program/index.js")).joplin]),
  home: ({ url, token }) => ({ server: url, url: `${url}/`, itemsIn: "notes/", token }),
  appFolder: ({ profile }) => profile,

  async wire(section, site) {
    const { user, worker } = site;
    const { command } = section;
    const profile = section.profile ?? join(site.state.sandbox, `joplin-${user}`);
    const isExternal = section.run === "external";
    const hasDefaultPort = isExternal || (section.profile !== undefined && worker === undefined);
    const configured = section.port ?? (hasDefaultPort ? DEFAULT_PORT : undefined);
    const { name, port } = await site.slot(user, { folder: profile, configured });

    const { joplinApp } = await import("./sandbox.js");
    const { app, findCommand } = joplinApp({ profile, port, command, env: joplinEnvironment(profile) });
    const settings = {
      profile,
      port,
      ownProgram: command !== undefined,
      startedByUs: async () => (await app.pid()) !== undefined,
      externalCommand: isExternal ? findCommand : undefined,
    };
    return {
      label: "Joplin",
      services: { joplin: { address: joplinUrl(port), app } },
      sandbox: section.profile ? undefined : name,
      location: profile,
      handOver: isExternal ? unitCommands(profile, user) : undefined,
      open: async (context) => (await import("./provisioner.js")).openJoplin(settings, context),
      store: async (context) => (await import("./store.js")).openStore(settings, context),
      drift: async (context, manifest) => (await import("./drift.js")).driftOf(settings, context, manifest),
      async recoverSecrets(adopting): Promise<Secrets> {
        const stored = new (await import("./profile.js")).Profile(profile, user);
        const token = adopting || (await stored.readMark()) ? await stored.token() : undefined;
        return token === undefined ? {} : { joplin: token };
      },
      connection: ({ told: { joplin: url = "" }, secret: token }) => ({ url, token }),
    };
  },
});
