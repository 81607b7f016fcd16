import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { promisify } from "node:util";
import { readdir, readFile, readlink } from "./quick-fs.js";

/** A pid alone is reused. With the boot and the moment of its start it names one process for good. */
export interface ProcessIdentity {
  readonly pid: number;
  readonly started: string;
  /** The machine and container in which the pid means something. */
  readonly host: string;
  readonly boot: string;
}

/** Undefined when no such process runs. */
export async function identify(pid: number): Promise<ProcessIdentity | undefined> {
  const started = await startOf(pid);
  return started === undefined ? undefined : { pid, started, ...(await here()) };
}

/** "unknown" for a process of another machine or container, or one that the system hides from us. */
export async function livenessOf(identity: ProcessIdentity): Promise<"running" | "ended" | "unknown"> {
  const { host, boot } = await here();
  if (identity.boot !== boot) return machineOf(identity.host) === machineOf(host) ? "ended" : "unknown";
  if (namespaceOf(identity.host) !== namespaceOf(host)) return "unknown";
  const started = await startOf(identity.pid);
  if (started === undefined && isHidden(identity.pid)) return "unknown";
  return started === identity.started ? "running" : "ended";
}

export interface ListedProcess {
  readonly pid: number;
  readonly parent: number;
  /** Of its program's file. */
  readonly name: string;
  readonly isStopped: boolean;
}

/** Without those that have ended. */
export async function listProcesses(): Promise<ListedProcess[]> {
  const statOf = (pid: string): Promise<string> => readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
  const [lines, format] =
    process.platform === "linux"
      ? [
          await Promise.all((await readdir("/proc")).filter(Number).map(statOf)),
          /^(?<pid>\d+) \((?<name>.*)\) (?<state>\S) (?<parent>\d+)/s,
        ]
      : [
          (await outputOf("/bin/ps", ["-axo", "pid=,ppid=,state=,ucomm="])).split("\n"),
          /(?<pid>\d+) +(?<parent>\d+) +(?<state>\S)\S* +(?<name>.*\S)/,
        ];
  return lines.flatMap((line) => {
    const { pid, parent, name = "", state = "Z" } = format.exec(line)?.groups ?? {};
    return state === "Z"
      ? []
      : { pid: Number(pid), parent: Number(parent), name, isStopped: /t/i.test(state) };
  });
}

export async function isOfThisBoot({ boot }: ProcessIdentity): Promise<boolean> {
  return boot === (await here()).boot;
}

const machineOf = (host: string): string | undefined => host.split(" ")[0];
const namespaceOf = (host: string): string | undefined => host.split(" ")[1];

let place: Promise<Pick<ProcessIdentity, "host" | "boot">> | undefined;

function here(): Promise<Pick<ProcessIdentity, "host" | "boot">> {
  return (place ??= (async () => {
    if (process.platform !== "linux") {
      return { host: hostname(), boot: await outputOf("/usr/sbin/sysctl", ["-n", "kern.bootsessionuuid"]) };
    }
    const boot = await readFile("/proc/sys/kernel/random/boot_id", "utf8");
    return { host: `${hostname()} ${await readlink("/proc/self/ns/pid")}`, boot: boot.trim() };
  })());
}

async function startOf(pid: number): Promise<string | undefined> {
  if (process.platform !== "linux") {
    const line = await outputOf("/bin/ps", ["-o", "state=,lstart=", "-p", String(pid)]);
    return line === "" || line.startsWith("Z") ? undefined : line.replace(/^\S+\s+/, "");
  }
  const stat = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, threads, startTime] = [fields[0], fields[17], fields[19]];
  // A zombie's other threads may still hold its port and files.
  return state === "Z" && threads === "1" ? undefined : startTime;
}

/** With hidepid, /proc shows no process of another user, but a signal still tells that it exists. */
function isHidden(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM" && !existsSync(`/proc/${pid}`);
  }
}

async function outputOf(command: string, args: string[]): Promise<string> {
  const run = promisify(execFile)(command, args, { env: { LC_ALL: "C", TZ: "UTC" } });
  return (await run.catch(() => ({ stdout: "" }))).stdout.trim();
}
