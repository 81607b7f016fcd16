// Dovecot refuses to serve mail as root, and needs a user with a name. Where we are no such user, it is told
// that it is `nobody`. Its files stay ours, so no folder has to change hands or be opened to others.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { McptestError } from "../../../core/support/errors.js";
import type { Owner } from "../../../core/support/files.js";
import { debianPackages } from "../../../sandbox/programs/debian.js";
import { ensureCopy, findCopy } from "../../../sandbox/programs/private-copy.js";
import type { Program } from "../../../sandbox/programs/program.js";
import { CommandFailed } from "../../../sandbox/programs/run.js";

export interface Identity extends Owner {
  readonly user: string;
  readonly group: string;
  /** The words before Dovecot's command. */
  readonly prefix: readonly string[];
}

const NOBODY = 65534;
const IN_NAMESPACE = ["unshare", "--user", `--map-user=${NOBODY}`, `--map-group=${NOBODY}`];
const LIBRARY = "libuid_wrapper.so";

/** Samba's uid_wrapper changes what a program sees of its user. Docker forbids a user namespace. */
const WRAPPER_VARIABLES = [
  "UID_WRAPPER=1",
  ...["RUID", "EUID", "SUID", "RGID", "EGID", "SGID"].map((id) => `UID_WRAPPER_INITIAL_${id}=${NOBODY}`),
];

const wrapped = (library: string): string[] => ["env", `LD_PRELOAD=${library}`, ...WRAPPER_VARIABLES];

/** Undefined unless a program behind `prefix` finds itself to be a user that Dovecot accepts. */
async function identityBehind(prefix: readonly string[], owner?: Owner): Promise<Identity | undefined> {
  const [program, ...words] = [...prefix, "id"];
  const options = { ...owner, cwd: "/", env: { ...process.env, LC_ALL: "C" } };
  const asked = await promisify(execFile)(program, words, options).catch(() => undefined);
  const [, uid = "0", user = "", gid, group = ""] =
    /^uid=(\d+)\((.+?)\) gid=(\d+)\((.+?)\)/.exec(asked?.stdout ?? "") ?? [];
  return uid === "0" ? undefined : { uid: Number(uid), gid: Number(gid), user, group, prefix };
}

/**
 * @param owner Who starts Dovecot, if not we.
 * @param needsRoot Whether the Maildirs are another user's. A namespace would take root's rights to them.
 */
export async function ownIdentity(owner?: Owner, needsRoot = false): Promise<Identity | undefined> {
  return (
    (await identityBehind([], owner)) ??
    (needsRoot ? undefined : await identityBehind(IN_NAMESPACE, owner)) ??
    (await identityBehind(wrapped(LIBRARY), owner))
  );
}

export async function wrappedIdentity(library: string, owner?: Owner): Promise<Identity> {
  const identity = await identityBehind(wrapped(library), owner);
  if (identity) return identity;
  throw noIdentity(`${library} has no effect.`);
}

export async function needsUidWrapper(): Promise<boolean> {
  return !(await ownIdentity());
}

const recipe = debianPackages("uid_wrapper", ["libuid-wrapper"], `libraries/${LIBRARY}`);

export const uidWrapper: Program = {
  name: "uid_wrapper",
  find: (cache) => Promise.resolve(findCopy(recipe, cache)),
  ensure: (cache, task) =>
    ensureCopy(recipe, cache, task).catch((error: unknown) => {
      throw error instanceof CommandFailed ? noIdentity(error.message) : error;
    }),
};

function noIdentity(cause: string): McptestError {
  return new McptestError(
    "program",
    `Dovecot does not run as root or as a user without a name, and it could not be started as nobody: ${cause}`,
    "Run mcptest as an ordinary user, or install uid_wrapper.",
  );
}
