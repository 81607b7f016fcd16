import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chown, mkdtemp, rm, stat, symlink } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { McptestError, messageOf } from "../../../core/support/errors.js";
import { makeFolder, nearestExisting, otherOwner, writeAtomically } from "../../../core/support/files.js";
import type { Task } from "../../../core/support/reporter.js";
import { cacheFor, configuredCommand } from "../../../sandbox/commands.js";
import type { Launch } from "../../../sandbox/detached-process.js";
import { configOf } from "./config.js";
import { ownIdentity, uidWrapper, wrappedIdentity } from "./identity.js";
import { dovecot, unpackedIn } from "./index.js";

interface Place {
  readonly folder: string;
  readonly root: string;
  readonly tls: string;
  readonly port: number;
}

/**
 * Beside Dovecot, a keeper guards the folder in /tmp against a clean-up by age, and removes it at the end.
 * It also wakes a Dovecot that a killed reset has left paused, which could not end otherwise.
 */
const WITH_KEEPER = `
run=$1; shift
( trap 'kill -CONT $$; rm -rf "$run"; exit' TERM; while :; do sleep 3600 & wait; find "$run" -exec touch -h {} +; done ) >/dev/null 2>&1 &
exec "$@"
`;

export async function install(
  command: readonly string[] | undefined,
  { folder, root }: Pick<Place, "folder" | "root">,
  task: Task,
): Promise<readonly string[]> {
  const owner = await otherOwner(folder);
  if (owner && (await stat(await nearestExisting(root))).uid !== owner.uid) {
    throw new McptestError(
      "config",
      `Dovecot would run as the project's owner (uid ${owner.uid}), but ${root} belongs to another user.`,
      "Give both the same owner, or leave `mail.root` out.",
    );
  }
  if (command) return configuredCommand("mail.imap.command", command);
  return [await dovecot.ensure(await cacheFor(folder), task)];
}

export async function prepare(program: readonly string[], place: Place, task: Task): Promise<Launch> {
  // A socket's path may have some 100 bytes, so neither the project nor TMPDIR will do.
  const run = await mkdtemp("/tmp/mcptest-imap-");
  try {
    return await launchIn(run, program, place, task);
  } catch (error) {
    await rm(run, { recursive: true, force: true });
    throw error;
  }
}

async function launchIn(run: string, program: readonly string[], place: Place, task: Task): Promise<Launch> {
  const { folder, root, tls, port } = place;
  const [cache, owner] = await Promise.all([cacheFor(folder), otherOwner(folder)]);
  if (owner) await chown(run, owner.uid, owner.gid);
  const link = async (name: string, target: string): Promise<string> => {
    await symlink(target, join(run, name));
    return join(run, name);
  };
  await Promise.all([link("own", folder), link("tls", tls), makeFolder(join(run, "base"))]);

  const identity =
    (await ownIdentity(owner, (await otherOwner(root)) !== undefined)) ??
    (await wrappedIdentity(await link("uid_wrapper.so", await uidWrapper.ensure(cache, task)), owner));
  // The logins follow from the manifest, and come later.
  if (!existsSync(join(folder, "passwd"))) await writeAtomically(join(folder, "passwd"), "", { mode: 0o600 });
  const config = join(run, "own/dovecot.conf");
  // uid_wrapper takes its variables away, so each program that follows has to be given them again.
  const wrapping = identity.prefix[0] === "env" ? identity.prefix : [];
  const env: Record<string, string> = { TZ: "UTC" };
  const unpacked = unpackedIn(cache, program[0] ?? "");
  const tree = unpacked && (await link("program", unpacked));
  if (tree) {
    const lib = `${tree}/usr/lib/dovecot`;
    await link("base/modules", `${lib}/modules`);
    env.LD_LIBRARY_PATH = [lib, `${lib}/modules/old-stats`, `${tree}/libraries`].join(":");
  }
  const version = await versionOf(program, env);
  // An unpacked Dovecot would have the system's doveconf read its config.
  const andRun = version.startsWith("2.4") ? ["-F"] : ["-m", "master", "-p", "-e"];
  const reader = tree ? [`${tree}/usr/bin/doveconf`, "-c", config, ...andRun, ...wrapping] : [];
  const command = [...identity.prefix, ...reader, ...program, "-F", "-c", config];
  const variables = [...Object.entries(env).map((variable) => variable.join("=")), ...wrapping.slice(1)];
  await writeAtomically(
    config,
    configOf({ ...identity, version, run, port, isUnpacked: !!unpacked, variables }),
  );
  return { command: ["/bin/sh", "-c", WITH_KEEPER, "sh", run, ...command], env };
}

async function versionOf([program = "", ...words]: readonly string[], env: object): Promise<string> {
  const options = { env: { ...process.env, ...env }, timeout: 30_000 };
  const said = await promisify(execFile)(program, [...words, "--version"], options).then(
    ({ stdout }) => stdout,
    messageOf,
  );
  const [version] = /^2\.[34]\.\d+/.exec(said) ?? [];
  if (version) return version;
  throw new McptestError(
    "program",
    `${program} is not Dovecot 2.3 or 2.4. Asked for its version, it says: ${said.trim().slice(0, 300)}`,
    "Set `mail.imap.command` to one of those.",
  );
}

/** Dovecot listens before it has started a process that could answer. */
export async function greets(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  try {
    const greeting = once(createInterface(socket), "line", { signal: AbortSignal.timeout(2000) });
    return String(await greeting).startsWith("* OK [CAPABILITY");
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
