import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { findConfig, resolvePath } from "./find.js";
import { unlessMissing } from "../../core/support/errors.js";
import type { Place } from "../../core/engine/overlap.js";
import type { ProjectConfig } from "../../core/engine/project.js";
import type { ConfigFile } from "./schema.js";

type Section<Key extends keyof ConfigFile> = Exclude<ConfigFile[Key], false | null | undefined>;
type Resolved<S> = (Omit<S, "command"> & { readonly command?: readonly string[] }) | undefined;

/** The config with its defaults filled in and its paths made absolute. A backend that is off is undefined. */
export interface Config extends ProjectConfig {
  readonly state: string;
  readonly credentials: string;
  readonly radicale: Resolved<Section<"radicale">>;
  readonly ocis: Resolved<Section<"ocis">>;
  readonly joplin: Resolved<Section<"joplin">>;
  readonly mail: Section<"mail"> | undefined;
  readonly serverConfig:
    (Section<"serverConfig"> & { readonly file: string; readonly client: string }) | undefined;
  /** As written: `check` fills in their variables and paths. */
  readonly connectors: NonNullable<ConfigFile["connectors"]>;
}

export const OWN_SERVER_CONFIG = "config.json";

/** @param named The config file, or a folder from which to search for one. */
export async function loadConfig(cwd: string, named?: string): Promise<Config> {
  const start = resolve(cwd, named ?? ".");
  const isFolder = named === undefined || (await unlessMissing(stat(start)))?.isDirectory();
  const file = await (isFolder ? findConfig(start) : findConfig(cwd, named));
  return file === undefined
    ? resolveConfig({}, start, file)
    : resolveConfig(await readConfig(file), dirname(file), file);
}

/** Loaded on demand, since the parser and the schema cost more than a whole reset. */
async function readConfig(path: string): Promise<ConfigFile> {
  const [{ readYamlFile }, { checkConfig }, { configSchema }] = await Promise.all([
    import("./yaml-file.js"),
    import("./check.js"),
    import("./schema.js"),
  ]);
  // A reset has to work where the admin's password and the connectors' secrets are not set.
  return checkConfig(await readYamlFile(path, ["ocis.admin.password", "connectors"]), configSchema);
}

function resolveConfig(raw: ConfigFile, folder: string, file: string | undefined): Config {
  const places: Place[] = file === undefined ? [] : [{ setting: "the config", path: file, use: "file" }];
  const place = (setting: string, path: string, use: Place["use"]): string => {
    const absolute = resolvePath(folder, path);
    places.push({ setting, path: absolute, use });
    return absolute;
  };
  const optional = (
    setting: string,
    path: string | undefined,
    use: Place["use"] = "file",
  ): string | undefined => (path === undefined ? undefined : place(setting, path, use));
  const readOnly = (path: string | undefined): string | undefined =>
    optional("a file that the config names", path);
  const program = (command: string | string[] | undefined): string[] | undefined =>
    command === undefined
      ? undefined
      : [command]
          .flat()
          .map((word, index) => (index === 0 && word.includes("/") ? resolvePath(folder, word) : word));
  const root = (url: string | undefined): string | undefined =>
    url && new URL(url).href.replace(/[/?#]+$/, "");
  const section = <S extends object, R>(
    value: S | false | null | undefined,
    fill: (value: Partial<S>) => R,
  ): R | undefined => (value === false ? undefined : fill(value ?? {}));

  const output = place("output", raw.output ?? "output", "kept");
  place("output", join(output, "fixtures"), "wiped");
  const state = place("state", raw.state ?? ".mcptest", "kept");
  return {
    source: file ?? folder,
    user: raw.user ?? "mcptest",
    workers: raw.workers,
    presets: raw.presets,
    date: raw.date,
    scale: raw.scale,
    counts: raw.counts,
    custom: {
      config: {
        include: optional("include", raw.include, "kept"),
        seeds: readOnly(raw.seeds),
        exclude: raw.exclude,
      },
      api: {},
    },
    output,
    fixtures: output,
    state,
    credentials: place("credentials", raw.credentials ?? join(state, "credentials.json"), "file"),
    timeoutMs: (raw.timeout ?? 20) * 1000,
    radicale: section(raw.radicale, (radicale) => ({
      ...radicale,
      url: root(radicale.url),
      htpasswd: optional("radicale.htpasswd", radicale.htpasswd),
      caFile: readOnly(radicale.caFile),
      command: program(radicale.command),
    })),
    ocis: section(raw.ocis, (ocis) => ({
      ...ocis,
      url: root(ocis.url),
      caFile: readOnly(ocis.caFile),
      admin: { ...ocis.admin, passwordFile: readOnly(ocis.admin?.passwordFile) },
      command: program(ocis.command),
    })),
    joplin: section(raw.joplin, (joplin) => ({
      ...joplin,
      profile: optional("joplin.profile", joplin.profile, "wiped"),
      command: program(joplin.command),
    })),
    mail: section(raw.mail, (mail) => ({ root: optional("mail.root", mail.root, "wiped") })),
    serverConfig: section(raw.serverConfig, (serverConfig) => ({
      ...serverConfig,
      client: serverConfig.client ?? "test",
      file: place("serverConfig.file", serverConfig.file ?? join(output, OWN_SERVER_CONFIG), "file"),
      aliasFile: optional("serverConfig.aliasFile", serverConfig.aliasFile),
    })),
    connectors: raw.connectors ?? {},
    places,
  };
}
