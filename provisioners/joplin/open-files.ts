import { execFile } from "node:child_process";
import { readFile, readdir, readlink } from "node:fs/promises";
import { promisify } from "node:util";

export interface OpenFiles {
  readonly paths: readonly string[];
  readonly listeningPorts: readonly number[];
}

/** What a process has open. Empty where it has ended, or where the system does not let us see it. */
export function openFilesOf(pid: number): Promise<OpenFiles> {
  const looking = process.platform === "linux" ? fromProc(pid) : fromLsof(pid);
  return looking.catch(() => ({ paths: [], listeningPorts: [] }));
}

async function fromProc(pid: number): Promise<OpenFiles> {
  const descriptors = await readdir(`/proc/${pid}/fd`);
  const paths = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => "")));
  const LISTEN = "0A";
  const listeningPorts = (await readFile("/proc/self/net/tcp", "utf8"))
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === LISTEN && paths.includes(`socket:[${fields[9] ?? ""}]`))
    .map((fields) => parseInt(fields[1]?.split(":")[1] ?? "", 16));
  return { paths, listeningPorts };
}

async function fromLsof(pid: number): Promise<OpenFiles> {
  const { stdout } = await promisify(execFile)("/usr/sbin/lsof", ["-nP", "-Fn", "-p", String(pid)]);
  const paths = stdout.split("\n").flatMap((line) => (line.startsWith("n") ? [line.slice(1)] : []));
  // A connected socket is listed with its peer, a listening one without.
  const listeningPorts = paths.flatMap(
    (name) => /^127\.0\.0\.1:(\d+)$/.exec(name)?.slice(1).map(Number) ?? [],
  );
  return { paths, listeningPorts };
}
