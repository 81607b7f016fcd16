import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { McptestError, unlessMissing } from "../../core/errors.js";
import { parseObject } from "../../core/json.js";
import { isListening } from "../../core/port.js";
import type { Context } from "../../core/provisioner.js";
import { JoplinApi } from "./api.js";
import type { Profile } from "./profile.js";

export interface Identity {
  /** Moves with every write. Only a Joplin that runs with our preload has one. */
  readonly revision: string | undefined;
}

/**
 * Proves that the process on the port serves this very profile. The token alone cannot: a copy of the
 * profile has the same. Undefined where the port is free.
 */
export async function identify(
  profile: Profile,
  port: number,
  context: Context,
): Promise<Identity | undefined> {
  if (!(await isListening(port))) return undefined;
  const folder = await unlessMissing(realpath(profile.path));
  const token = await profile.token();
  if (folder !== undefined && token !== undefined) {
    const { status, body } = await new JoplinApi(port, token, context)
      .get("mcptest", ANY_STATUS)
      .catch(notJoplin);
    const { profile: served, revision } = (status === 200 && parseObject(body.toString())) || {};
    if (served === folder && typeof revision === "string") return { revision };
  }
  if ((await portsServing(profile))?.includes(port)) return { revision: undefined };
  // A Joplin of ours ends by itself soon after its profile is deleted.
  if (token === undefined && (await becomesFree(port, context))) return undefined;
  throw new McptestError(
    "refused",
    `Port ${port} is held by a process that cannot be shown to serve the Joplin profile ${profile.path}.`,
    "Set `joplin.port` to a free port. If it is this profile's Joplin, run as its user or as root.",
  );
}

/** The ports of the process that has this profile's database open, if one has and we may see it. */
export async function portsServing(profile: Profile): Promise<readonly number[] | undefined> {
  const pid = await profile.lastServerPid();
  if (pid === undefined) return undefined;
  const { paths, listeningPorts } = await (await import("./open-files.js")).openFilesOf(pid);
  return paths.includes(join(await realpath(profile.path), "database.sqlite")) ? listeningPorts : undefined;
}

async function becomesFree(port: number, { signal }: Context): Promise<boolean> {
  for (let tries = 0; tries < 15; tries++) {
    await sleep(100, undefined, { signal });
    if (!(await isListening(port))) return true;
  }
  return false;
}

const ANY_STATUS = Array.from({ length: 400 }, (_, index) => 200 + index);

function notJoplin(error: unknown): { status: number; body: Buffer } {
  if (!(error instanceof McptestError)) throw error;
  return { status: 0, body: Buffer.alloc(0) };
}
