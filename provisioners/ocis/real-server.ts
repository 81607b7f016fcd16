import { execFile } from "node:child_process";
import { readFile, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { McptestError, messageOf, unlessMissing } from "../../core/support/errors.js";
import { Secrets } from "../../core/support/secrets.js";
import { makeFolder, otherOwner, writeAtomically } from "../../core/support/files.js";
import { HttpClient } from "../../core/support/http.js";
import { silentReporter, type Task } from "../../core/support/reporter.js";
import type { Launch } from "../../sandbox/detached-process.js";
import { isFree } from "../../sandbox/free-port.js";
import { poll } from "../../core/support/poll.js";
import { OcisLogin } from "./login.js";

export interface OcisPlace {
  readonly folder: string;
  readonly port: number;
  readonly url: string;
  readonly caFile: string;
}

/** Its services find each other on these. With another instance there, ours would talk to that one's. */
const FIXED_PORTS = `
  9100 9104 9110 9114-9115 9119-9120 9124-9125 9129-9130 9134-9135 9139-9151 9154 9156-9161 9163-9167
  9174 9178-9179 9185-9186 9189-9191 9194-9195 9197-9199 9205 9210 9214-9217 9220 9224 9229 9233-9236
  9239 9242-9243 9245-9247 9250 9255 9260 9265 9269-9270 9274-9275 9277 9279-9282 9304 9350`
  .trim()
  .split(/\s+/)
  .flatMap((span) => {
    const [first = 0, last = first] = span.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });

export async function prepareOcis(
  program: readonly string[],
  place: OcisPlace,
  adminPassword: string,
  { signal }: Task,
): Promise<Launch> {
  await refuseTakenPorts(signal);
  const { folder } = place;
  const env = environmentOf(place);
  await makeFolder(join(folder, "tmp"));
  // A build without the web assets starts its identity provider only if it finds a page.
  await writeAtomically(join(folder, "idp/identifier/index.html"), "mcptest's sandbox has no login page.\n");
  if (!(await unlessMissing(readdir(join(folder, "config"))))?.some((name) => name.endsWith(".yaml"))) {
    const [file = "", ...args] = program;
    const options = {
      cwd: folder,
      env: { ...env, IDM_ADMIN_PASSWORD: adminPassword },
      signal,
      timeout: 60_000,
    };
    // Without --insecure it prompts, and loops on a closed stdin. Its output holds the password.
    const init = promisify(execFile)(file, [...args, "init", "--insecure", "true"], {
      ...options,
      ...(await otherOwner(folder)),
    });
    await init.catch((error: unknown) => {
      signal.throwIfAborted();
      const secrets = new Secrets();
      secrets.add(adminPassword);
      throw new McptestError(
        "program",
        `oCIS could not be set up. ${secrets.redact(messageOf(error))}`.trim(),
        "Check that `ocis.command` names ocis or opencloud.",
      );
    });
  }
  return { command: [...program, "server"], env };
}

/** While it starts, it answers correct credentials with 401, and has no storage for a while longer. */
export async function isReady(
  { url, caFile }: OcisPlace,
  adminPassword: string,
  { signal }: Task,
): Promise<boolean> {
  // Each try costs the starting server a TLS handshake and a password hash.
  await sleep(200, undefined, { signal });
  try {
    const trust = { ca: await readFile(caFile, "utf8") };
    const service = { name: "oCIS", url, trust, timeoutMs: 10_000 };
    const admin = { user: "admin", password: adminPassword, isAdmin: false };
    const quiet = { signal, reporter: silentReporter };
    const login = new OcisLogin(new HttpClient(service, quiet), admin, {}, undefined);
    // Its identity provider may be the last to start.
    login.forgetServer();
    const http = new HttpClient({ ...service, login }, quiet);
    await http.send({ method: "GET", path: "graph/v1.0/me/drive", expect: [200], once: true });
    await http.send({ method: "PROPFIND", path: "remote.php/webdav/", expect: [207], once: true });
    return true;
  } catch {
    return false;
  }
}

/** What shows a user's files and outlives the user: previews, which it makes again, and uploads that broke off. */
export async function removeLeftovers({ folder }: OcisPlace, userId: string): Promise<void> {
  await rm(join(folder, "data/thumbnails"), { recursive: true, force: true });
  const uploads = join(folder, "data/storage/users/uploads");
  for (const name of (await unlessMissing(readdir(uploads))) ?? []) {
    const info = join(uploads, name);
    if (!name.endsWith(".info") || !(await unlessMissing(readFile(info, "utf8")))?.includes(userId)) continue;
    for (const path of [info.replace(/\.info$/, ""), info]) await rm(path, { force: true });
  }
}

/** It waits a little, since an instance whose folder was just deleted takes seconds to end. */
async function refuseTakenPorts(signal: AbortSignal): Promise<void> {
  let taken: number[] = [];
  const areFree = async (): Promise<boolean> => {
    const free = await Promise.all(FIXED_PORTS.map(isFree));
    taken = FIXED_PORTS.filter((_, index) => !free[index]);
    return taken.length === 0;
  };
  if (await poll(areFree, { everyMs: 500, forMs: 5000, signal })) return;
  throw new McptestError(
    "refused",
    `oCIS needs fixed ports that are taken (${taken.slice(0, 5).join(", ")}${taken.length > 5 ? " …" : ""}), perhaps by another oCIS.`,
    "A machine runs one instance. Set `ocis.url` to use that one, or remove `ocis.command` to use the stand-in.",
  );
}

function environmentOf({ folder, port, url }: OcisPlace): Record<string, string> {
  const prefixed = {
    URL: url,
    BASE_DATA_PATH: join(folder, "data"),
    CONFIG_DIR: join(folder, "config"),
    INSECURE: "true",
    LOG_LEVEL: "error",
  };
  return {
    // oCIS and its fork OpenCloud each read their own prefix.
    ...Object.fromEntries(
      Object.entries(prefixed).flatMap(([name, value]) => [
        [`OCIS_${name}`, value],
        [`OC_${name}`, value],
      ]),
    ),
    // The default is every interface.
    PROXY_HTTP_ADDR: `127.0.0.1:${port}`,
    PROXY_ENABLE_BASIC_AUTH: "true",
    IDP_ASSET_PATH: join(folder, "idp"),
    HOME: folder,
    TMPDIR: join(folder, "tmp"),
    PATH: process.env.PATH ?? "",
  };
}
