import { readableCaFile, readTrust, trustOf } from "../../core/support/ca-file.js";
import { defineBackend, type Service, type Wiring } from "../backend.js";
import { readAdminPassword } from "./admin-password.js";
import type { Keys } from "./schema.js";
import { drivePath, type OcisEvidence, type OcisSettings } from "./settings.js";

export type OcisSection = Omit<Keys, "command"> & { readonly command?: readonly string[] };

export interface OcisConnection {
  readonly url: string;
  /** The personal drive, by its id. */
  readonly webdavUrl: string;
  readonly password: string;
  readonly caFile: string | null;
  /** Whether it is mcptest's stand-in, which is no evidence about oCIS. */
  readonly standIn: boolean;
}

export const ocis = defineBackend<Keys, OcisSection, OcisConnection>({
  name: "ocis",
  kinds: ["file"],
  containers: ["folder"],
  schema: () => import("./schema.js"),
  // A reset has to work where the admin's password is not set.
  lateKeys: ["admin.password"],
  resolve: (keys, resolver) => ({
    ...keys,
    url: resolver.url(keys.url),
    caFile: resolver.input(keys.caFile),
    admin: { ...keys.admin, passwordFile: resolver.input(keys.admin?.passwordFile) },
    command: resolver.command(keys.command),
  }),
  hasPeople: true,
  home: ({ url, webdavUrl, password }) => ({ server: url, url: webdavUrl, password }),
  hasOtherUsers: ({ url }) => url !== undefined,

  async wire(section, site) {
    const { url, command, admin = {} } = section;
    const { folder } = site.state;
    if (url) {
      const settings = {
        url,
        label: "oCIS",
        admin: { user: admin.user ?? "admin", password: () => readAdminPassword(admin) },
        trust: () => trustOf(section, folder, site.starting?.dryRun === false),
      };
      return wiringOf(settings, await readableCaFile(section.caFile, folder), false);
    }

    const { sandboxOcis, sandboxStandIn } = await import("./sandbox.js");
    const slot = await site.slot(command ? undefined : "stand-in");
    const { server, adminPassword, caFile, ...local } = command
      ? sandboxOcis(slot, command)
      : sandboxStandIn(slot);
    const settings = {
      ...local,
      admin: { user: "admin", password: adminPassword },
      trust: () => readTrust({ caFile }),
    };
    return {
      ...wiringOf(settings, caFile, !command),
      services: { ocis: { ...serviceAt(local.url), server } },
      sandbox: slot.name,
    };
  },
});

function serviceAt(address: string): Service {
  return { address, links: { below: new URL(`${address}/graph/`).pathname, member: "webDavUrl" } };
}

function wiringOf(
  settings: OcisSettings,
  caFile: string | undefined,
  standIn: boolean,
): Wiring<OcisConnection> {
  return {
    label: settings.label,
    services: { ocis: serviceAt(settings.url) },
    open: async (context) => (await import("./provisioner.js")).openOcis(settings, context),
    store: async (context) => (await import("./store.js")).openStore(settings, context),
    drift: async (context, manifest) => (await import("./drift.js")).driftOf(settings, context, manifest),
    trust: settings.trust,
    login: async (context) =>
      (await (await import("./client.js")).userClient(settings, context)).service.login,
    connection({ told: { ocis: url = "" }, secret: password, evidence }) {
      if (!evidence) return undefined;
      const webdavUrl = `${url}/${drivePath((evidence as OcisEvidence).driveId)}`;
      return { url, webdavUrl, password, caFile: caFile ?? null, standIn };
    },
  };
}
