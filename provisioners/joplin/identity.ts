import { join } from "node:path";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { ANY_STATUS } from "../../core/support/http.js";
import { parseObject } from "../../core/support/json.js";
import { isListening } from "../../core/support/port.js";
import { Progress } from "../../core/support/progress.js";
import type { Context } from "../../core/engine/provisioner.js";
import { JoplinApi } from "./api.js";
import { Profile } from "./profile.js";
import type { JoplinSettings } from "./settings.js";
import { poll } from "../../core/support/poll.js";
import { realpath } from "../../core/support/quick-fs.js";

/** Numbers that move with the writes to a profile. They can be compared only within one epoch. */
export interface Revision {
  /** Another after a restart, and after another process has written to the database. */
  readonly epoch: string;
  readonly writes: number;
  readonly notes: number;
  readonly attachments: number;
}

export interface Identity {
  /** Only a Joplin that runs with our preload has one. */
  readonly revision: Revision | undefined;
}

interface Answer {
  readonly profile?: string;
  readonly revision?: Revision;
  /** In place of the revision, while the search index is behind. `pulse` moves as long as work goes on. */
  readonly indexing?: { readonly done: number; readonly total: number; readonly pulse: number };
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
    const revision = await revisionOf(new JoplinApi(port, token, context), folder, context);
    if (revision) return { revision };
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

/** Like `identify`, where Joplin has to run. */
export async function connect(profile: Profile, port: number, context: Context): Promise<Identity> {
  const identity = await identify(profile, port, context);
  if (identity) return identity;
  throw new McptestError(
    "unreachable",
    `Joplin does not run on port ${port}.`,
    "Start it, and run the command again.",
  );
}

/** For work outside a reset: the profile has our mark, has never synced, and is the one on the port. */
export async function connectToOwn(
  { profile: folder, port }: JoplinSettings,
  context: Context,
): Promise<Identity> {
  const profile = new Profile(folder, context.user);
  await profile.assertOurs(profile.subject);
  await profile.refuseIfSynced({ readDatabase: false });
  return connect(profile, port, context);
}

/** Waits for the search index, which takes long after a kill. Undefined unless our preload names this folder. */
async function revisionOf(api: JoplinApi, folder: string, context: Context): Promise<Revision | undefined> {
  let progress: Progress | undefined;
  let last = { done: 0, pulse: -1, at: 0 };
  for (;;) {
    const { status, body } = await api.get("mcptest", ANY_STATUS).catch(notJoplin);
    const { profile, revision, indexing } = ((status === 200 && parseObject(body.toString())) ||
      {}) as Answer;
    if (profile !== folder) return undefined;
    if (!indexing) return revision;
    progress ??= new Progress(context.reporter, "Joplin: indexed notes", indexing.total);
    progress.advance(indexing.done - last.done);
    if (indexing.pulse !== last.pulse) last = { ...indexing, at: Date.now() };
    else if (Date.now() - last.at > context.timeoutMs) {
      throw new McptestError(
        "unreachable",
        `Joplin has made no headway with its search index for ${context.timeoutMs / 1000} s.`,
        "Restart it. Its log.txt is in the profile.",
      );
    }
  }
}

/** The ports of the process that has this profile's database open, if one has and we may see it. */
export async function portsServing(profile: Profile): Promise<readonly number[] | undefined> {
  const pid = await profile.lastServerPid();
  if (pid === undefined) return undefined;
  const { paths, listeningPorts } = await (await import("./open-files.js")).openFilesOf(pid);
  return paths.includes(join(await realpath(profile.path), "database.sqlite")) ? listeningPorts : undefined;
}

function becomesFree(port: number, { signal }: Context): Promise<boolean> {
  return poll(async () => !(await isListening(port)), { everyMs: 100, forMs: 1500, signal });
}

function notJoplin(error: unknown): { status: number; body: Buffer } {
  if (!(error instanceof McptestError)) throw error;
  return { status: 0, body: Buffer.alloc(0) };
}
