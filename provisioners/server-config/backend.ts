import { join } from "node:path";
import { makeEditable } from "../../sandbox/copied-files.js";
import { defineBackend } from "../backend.js";
import type { Keys } from "./schema.js";

export interface ServerConfigSection extends Keys {
  readonly file: string;
  readonly client: string;
  /** Whether the file lies in our output folder, where nobody else has entries. */
  readonly own: boolean;
}

/** The OAuth client that the servers under test take for this account. */
export interface OAuthClient {
  readonly id: string;
  readonly token: string;
}

export const serverConfig = defineBackend<Keys, ServerConfigSection, OAuthClient>({
  name: "server-config",
  partName: "client",
  kinds: [],
  containers: [],
  last: true,
  schema: () => import("./schema.js"),
  resolve(keys, resolver) {
    const inOutput = join(resolver.output, "config.json");
    const file = resolver.path("file", keys.file ?? inOutput);
    const aliasFile = resolver.path("aliasFile", keys.aliasFile);
    return { ...keys, client: keys.client ?? "test", file, aliasFile, own: file === inOutput };
  },
  forWorker: (section, own) => ({ ...section, client: own.name(section.client) }),

  async wire({ shapes = {}, ...section }, { user, worker, starting, others }) {
    const { file, own } = section;
    if (own) await makeEditable(file, starting);
    const joplin = others.find(({ name }) => name === "joplin")?.location;
    const settings = {
      ...section,
      shapes,
      profile: joplin?.startsWith("/") ? joplin : undefined,
      addresses: Object.fromEntries(others.map(({ name, told }) => [name, told?.[name]])),
      direct: Object.fromEntries(others.map(({ name, direct }) => [name, direct?.[name]])),
      isWorker: worker !== undefined,
    };
    return {
      label: "Server config",
      services: { file: { address: file } },
      location: own ? "output" : file,
      open: async (context) => (await import("./provisioner.js")).openServerConfig(settings, context),
      guard: async (context, provisioning) =>
        (await import("./guard.js")).guard(settings, context, provisioning),
      async connection({ secret }) {
        const id = section.client;
        // A user who may not read the file still has the rest of the connection.
        const token = own
          ? secret
          : await (await import("./client.js")).tokenIn(file, id).catch(() => undefined);
        return token === undefined ? undefined : { id, token };
      },
      async recoverSecrets(adopting) {
        const { ConfigFile } = await import("./config-file.js");
        return new ConfigFile(settings, { user, secrets: {} }).secrets(adopting);
      },
    };
  },
});
