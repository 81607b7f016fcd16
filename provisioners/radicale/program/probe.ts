import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { request, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hash } from "bcryptjs";
import { messageOf } from "../../../core/support/errors.js";
import type { Task } from "../../../core/support/reporter.js";
import { freePort } from "../../../sandbox/free-port.js";
import { CommandFailed, run, throwIfInterrupted } from "../../../sandbox/programs/run.js";
import { poll } from "../../../core/support/poll.js";

const PATIENCE_MS = 60_000;
const POLL_MS = 50;
const CHEAPEST_COST = 4;

/**
 * Starts this Radicale on an empty folder and logs in with a bcrypt line. Nothing less is proof: the command
 * may be a wrapper around any Python, and some pairs of passlib and bcrypt import well but fail at a login.
 */
export async function proveBcryptLogin(command: string, task: Task): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "mcptest-radicale-"));
  try {
    const password = randomUUID();
    await writeFile(join(folder, "users"), `probe:${await hash(password, CHEAPEST_COST)}\n`);
    const status = await statusOfLogin(command, folder, `probe:${password}`, task);
    if (status !== 207) throw new CommandFailed(`Radicale answered a bcrypt login with ${status}.`);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function statusOfLogin(command: string, folder: string, auth: string, task: Task): Promise<number> {
  const port = await freePort();
  const options = {
    config: "",
    "server-hosts": `127.0.0.1:${port}`,
    "auth-type": "htpasswd",
    "auth-htpasswd-filename": join(folder, "users"),
    "auth-htpasswd-encryption": "bcrypt",
    "storage-filesystem-folder": join(folder, "data"),
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  const end = new AbortController();
  const signal = AbortSignal.any([task.signal, end.signal]);
  let silence = `Radicale did not answer within ${PATIENCE_MS / 1000} s.`;
  const deadline = setTimeout(() => end.abort(), PATIENCE_MS);
  const server = run(command, args, { ...task, signal })
    .then(() => (silence = "Radicale ended without serving."))
    .catch((error: unknown) => (silence = signal.aborted ? silence : messageOf(error)))
    .finally(() => end.abort());
  try {
    const ask = async (): Promise<number | boolean | undefined> =>
      signal.aborted || propfind(port, auth, signal).catch(() => false);
    const status = await poll(ask, { everyMs: POLL_MS, forMs: Infinity });
    if (typeof status === "number") return status;
    throwIfInterrupted(task);
    throw new CommandFailed(silence);
  } finally {
    clearTimeout(deadline);
    end.abort();
    await server;
  }
}

async function propfind(port: number, auth: string, signal: AbortSignal): Promise<number | undefined> {
  const target = { host: "127.0.0.1", port, path: "/probe/", agent: false };
  const sent = request({ ...target, method: "PROPFIND", auth, signal }).end();
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  sent.on("error", () => undefined).destroy();
  return response.statusCode;
}
