import { execFile } from "node:child_process";
import { readFile, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { McptestError, messageOf, unlessMissing } from "../../core/support/errors.js";
import { Secrets } from "../../core/support/secrets.js";
import { makeFolder, otherOwner } from "../../core/support/files.js";
import { basicAuth } from "../../core/support/http.js";
import { exchange } from "../../core/support/http-transport.js";
import type { Task } from "../../core/support/reporter.js";
import type { Launch } from "../../sandbox/detached-process.js";
import { isFree } from "../../sandbox/free-port.js";
import { poll } from "../../core/support/poll.js";

export interface OcisPlace {
  readonly folder: string;
  readonly port: number;
  readonly url: string;
  readonly caFile: string;
}

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** Its services find each other on these. With another instance there, ours would talk to that one's. */
const FIXED_PORTS = [
  ...[
    9100,
    9104,
    9110,
    9114,
    9115,
    9119,
    9120,
    9124,
    9125,
    9129,
    9130,
    9134,
    9135,
    ...range(9139, 9151),
    9154,
  ],
  ...[...range(9156, 9161), ...range(9163, 9167), 9174, 9178, 9179, 9185, 9186, 9189, 9190, 9191, 9194, 9195],
  ...[
    9197,
    9198,
    9199,
    9205,
    9210,
    ...range(9214, 9217),
    9220,
    9224,
    9229,
    9233,
    9234,
    9235,
    9239,
    9242,
    9243,
  ],
  ...[
    9245,
    9246,
    9247,
    9250,
    9255,
    9260,
    9265,
    9269,
    9270,
    9274,
    9275,
    9277,
    ...range(9279, 9282),
    9304,
    9350,
  ],
];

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
    const request = { headers: basicAuth("admin", adminPassword), trust, timeoutMs: 10_000, signal };
    const drive = await exchange({ ...request, method: "GET", url: new URL(`${url}/graph/v1.0/me/drive`) });
    if (drive.status !== 200) return false;
    const home = new URL(`${url}/remote.php/webdav/`);
    return (await exchange({ ...request, method: "PROPFIND", url: home })).status === 207;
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
    // It serves only the browser login.
    EXCLUDE_RUN_SERVICES: "idp",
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
    HOME: folder,
    TMPDIR: join(folder, "tmp"),
    PATH: process.env.PATH ?? "",
  };
}
