import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Place } from "../../core/engine/overlap.js";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { resolvePath } from "../../core/support/paths.js";
import type { Backend, Resolver, WorkerNames } from "../../provisioners/backend.js";
import { BACKENDS, keyOf } from "../../provisioners/index.js";
import { findConfig } from "./find.js";
import type { ConfigFile } from "./schema.js";
import type { Config } from "./types.js";

/** @param named The config file, or a folder from which to search for one. */
export async function loadConfig(cwd: string, named?: string): Promise<Config> {
  const { start, file } = await locate(cwd, named);
  return file === undefined
    ? resolveConfig({}, start, file)
    : resolveConfig(await readConfig(file), dirname(file), file);
}

/** The `source` of the config that `loadConfig` would give. */
export async function sourceOf(named: string): Promise<string> {
  const { start, file } = await locate(".", named);
  return file ?? start;
}

async function locate(cwd: string, named?: string): Promise<{ start: string; file: string | undefined }> {
  const start = resolve(cwd, named ?? ".");
  const isFolder = named === undefined || (await unlessMissing(stat(start)))?.isDirectory();
  return { start, file: await (isFolder ? findConfig(start) : findConfig(cwd, named)) };
}

/** Those that are on. */
export function backendsOf(config: Config): { backend: Backend; section: unknown }[] {
  return BACKENDS.map((backend) => ({
    backend,
    section: Reflect.get(config, keyOf(backend)) as unknown,
  })).filter(({ section }) => section !== undefined);
}

/** A parallel worker's config: its own user, whatever each backend keeps apart, and all else shared. */
export function workerConfig(config: Config, worker: number): Config {
  const name = (shared: string): string => `${shared}-w${worker}`;
  const places = [...config.places];
  const sections = backendsOf(config).map(({ backend, section }) => {
    const folder: WorkerNames["folder"] = (key, shared) => {
      if (shared === undefined) return undefined;
      places.push({ setting: name(`${keyOf(backend)}.${key}`), path: name(shared), use: "wiped" });
      return name(shared);
    };
    return [keyOf(backend), backend.forWorker?.(section, { name, folder }) ?? section] as const;
  });
  return {
    ...config,
    ...Object.fromEntries(sections),
    worker,
    user: name(config.user),
    // What a program has given to one account is not for its workers.
    fixtures: config.output,
    custom: { ...config.custom, api: {} },
    places,
  };
}

/** The config of an account's companion: its own user, in the backends where users can share. */
export function personConfig(config: Config, person: string): Config {
  const off = BACKENDS.filter(({ hasPeople }) => !hasPeople).map(
    (backend) => [keyOf(backend), undefined] as const,
  );
  return {
    ...config,
    ...Object.fromEntries(off),
    person,
    user: `${config.user}-${person}`,
    people: [],
    connectors: {},
  };
}

/** Loaded on demand, since the parser and the schema cost more than a whole reset. */
async function readConfig(path: string): Promise<ConfigFile> {
  const [{ readYamlFile, TOO_DEEP }, { checkConfig }, { configSchema }] = await Promise.all([
    import("./yaml-file.js"),
    import("./check.js"),
    import("./schema.js"),
  ]);
  const late = BACKENDS.flatMap(
    (backend) => backend.lateKeys?.map((key) => `${keyOf(backend)}.${key}`) ?? [],
  );
  try {
    // A reset has to work where the connectors' secrets are not set.
    return checkConfig(await readYamlFile(path, [...late, "connectors"]), await configSchema());
  } catch (error) {
    // The parser and the schema both recurse.
    throw error instanceof RangeError
      ? new McptestError("config", `${path}: ${TOO_DEEP[0]}`, TOO_DEEP[1])
      : error;
  }
}

function resolveConfig(raw: ConfigFile, folder: string, file: string | undefined): Config {
  const places: Place[] = file === undefined ? [] : [{ setting: "the config", path: file, use: "file" }];
  const place: Resolver["path"] = (setting, path, use = "file") => {
    if (path === undefined) return path;
    const absolute = resolvePath(folder, path);
    places.push({ setting, path: absolute, use });
    return absolute;
  };
  const input: Resolver["input"] = (path) => place("a file that the config names", path);
  const command: Resolver["command"] = (words) =>
    words === undefined
      ? undefined
      : [words]
          .flat()
          .map((word, index) => (index === 0 && word.includes("/") ? resolvePath(folder, word) : word));
  const url: Resolver["url"] = (given) => given && new URL(given).href.replace(/[/?#]+$/, "");

  const output = place("output", raw.output ?? "output", "kept");
  place("output", join(output, "fixtures"), "wiped");
  const state = place("state", raw.state ?? ".mcptest", "kept");
  const sectionOf = (backend: Backend): unknown => {
    const keys = Reflect.get(raw, keyOf(backend)) as object | false | null | undefined;
    const path: Resolver["path"] = (key, given, use) => place(`${keyOf(backend)}.${key}`, given, use);
    return keys === false ? undefined : backend.resolve(keys ?? {}, { output, path, input, command, url });
  };
  return {
    source: file ?? folder,
    user: raw.user ?? "mcptest",
    workers: raw.workers,
    people: [...new Set(raw.people)],
    faults: raw.faults ?? false,
    presets: raw.presets,
    date: raw.date,
    scale: raw.scale,
    counts: raw.counts,
    custom: {
      config: {
        include: place("include", raw.include, "kept"),
        seeds: input(raw.seeds),
        exclude: raw.exclude,
      },
      api: {},
    },
    output,
    fixtures: output,
    state,
    credentials: place("credentials", raw.credentials ?? join(state, "credentials.json")),
    timeoutMs: (raw.timeout ?? 20) * 1000,
    ...Object.fromEntries(BACKENDS.map((backend) => [keyOf(backend), sectionOf(backend)])),
    connectors: raw.connectors ?? {},
    places,
  };
}
