// No request shows an item that Radicale skips as broken or too large. Only its storage folder does.
import { execFile } from "node:child_process";
import { readdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { systemCode } from "../../core/support/errors.js";

/** The files and symlinks in a user's folder, by their paths below it. */
export interface Storage {
  readonly folder: string;
  readonly files: readonly string[];
  readonly links: readonly string[];
}

/** One way in which Radicale may have been started. */
interface Launch {
  readonly words: readonly string[];
  /** Where its root and its working directory are for us. */
  readonly root: string;
  readonly cwd: string;
}

const USUAL_CONFIGS = ["/etc/radicale/config", "~/.config/radicale/config"];
const USUAL_USERS = "/etc/radicale/users";
const USUAL_STORAGE = "/var/lib/radicale/collections";

/** What each Radicale that is set to read this htpasswd stores for the user, where we may list that. */
export async function storagesOf(user: string, htpasswd: string): Promise<Storage[]> {
  const storages: Storage[] = [];
  for (const root of await collectionRoots(htpasswd)) {
    const folder = join(root, user);
    try {
      const isThere = (await readdir(root)).includes(user);
      storages.push({ folder, ...(isThere ? await entriesBelow(folder) : { files: [], links: [] }) });
    } catch (error) {
      if (!["ENOENT", "EACCES"].includes(systemCode(error) ?? "")) throw error;
    }
  }
  return storages;
}

async function collectionRoots(htpasswd: string): Promise<Set<string>> {
  const cwd = dirname(htpasswd);
  // A WSGI server's command line does not name Radicale's config.
  const guesses = [[], ["--config", "config"]].map((words) => ({ words, root: "", cwd }));
  const ours = await identityOf(htpasswd);
  const roots = new Set<string>();
  for (const launch of [...(await running()), ...guesses]) {
    const users = await pathSetBy(launch, "auth", "htpasswd_filename", USUAL_USERS);
    if ((await identityOf(users)) !== ours) continue;
    const storage = await pathSetBy(launch, "storage", "filesystem_folder", USUAL_STORAGE);
    roots.add(join(storage, "collection-root"));
  }
  return roots;
}

async function running(): Promise<Launch[]> {
  const isRadicale = ({ words }: Launch): boolean => words.some((word) => /(^|[/ ])radicale$/.test(word));
  if (process.platform !== "linux") {
    const { stdout } = await promisify(execFile)("ps", ["-axww", "-o", "args="], { maxBuffer: 2 ** 26 });
    // It does not quote, so a word is taken to reach from one option to the next.
    const wordsOf = (line: string): string[] => line.split(/ (?=--\w|-C )|(?<= --[\w-]+| -C) /);
    return stdout
      .split("\n")
      .map((line) => ({ words: wordsOf(line), root: "", cwd: homedir() }))
      .filter(isRadicale);
  }
  const launches: Launch[] = [];
  for (const pid of (await readdir("/proc")).filter((name) => /^\d+$/.test(name))) {
    const words = (await textOf(`/proc/${pid}/cmdline`)).split("\0");
    // The second is for a container.
    launches.push(...["", `/proc/${pid}/root`].map((root) => ({ words, root, cwd: `/proc/${pid}/cwd` })));
  }
  return launches.filter(isRadicale);
}

/** An option on the command line comes before the config files, of which the last counts. */
async function pathSetBy(launch: Launch, section: string, key: string, usual: string): Promise<string> {
  let path = valuesOf(launch, `--${section}-${key.replace("_", "-")}`)?.[0];
  const configs = valuesOf(launch, "--config") ?? valuesOf(launch, "-C") ?? USUAL_CONFIGS;
  for (const config of configs.flatMap((list) => list.split(":")).toReversed()) {
    const text = await textOf(located(config.replace(/^\?/, ""), launch));
    path ??= new RegExp(`^[ \\t]*${key}[ \\t]*[=:](.+)`, "m").exec(text)?.[1]?.trim();
  }
  return located(path ?? usual, launch);
}

function valuesOf({ words }: Launch, option: string): string[] | undefined {
  const apart = words.flatMap((word) => /^(--[\w-]+)=(.*)/s.exec(word)?.slice(1) ?? word);
  if (!apart.includes(option)) return undefined;
  const rest = apart.slice(apart.lastIndexOf(option) + 1);
  const next = rest.findIndex((word) => word.startsWith("-"));
  return next < 0 ? rest : rest.slice(0, next);
}

function located(path: string, { root, cwd }: Launch): string {
  const expanded = path.replace(/^~(?=\/)/, homedir());
  return isAbsolute(expanded) ? root + expanded : join(cwd, expanded);
}

const textOf = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");

async function identityOf(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats && `${stats.dev} ${stats.ino}`;
}

/** Without Radicale's caches and the collections' properties. */
async function entriesBelow(folder: string, below = ""): Promise<Omit<Storage, "folder">> {
  const found = { files: [] as string[], links: [] as string[] };
  for (const entry of await readdir(join(folder, below), { withFileTypes: true })) {
    const path = join(below, entry.name);
    if (entry.name.startsWith(".Radicale")) continue;
    if (entry.isFile()) found.files.push(path);
    if (entry.isSymbolicLink()) found.links.push(path);
    if (!entry.isDirectory()) continue;
    const { files, links } = await entriesBelow(folder, path);
    found.files = found.files.concat(files);
    found.links = found.links.concat(links);
  }
  return found;
}
