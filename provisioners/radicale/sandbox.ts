import { execFile } from "node:child_process";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Task } from "../../core/support/reporter.js";
import { unlessMissing } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import type { LocalServer } from "../../core/engine/target.js";
import { cacheFor, configuredCommand } from "../../sandbox/commands.js";
import { DetachedProcess } from "../../sandbox/detached-process.js";
import type { Slot } from "../../sandbox/slot.js";
import { SupervisedServer } from "../../sandbox/supervised-server.js";

export interface SandboxRadicale {
  readonly url: string;
  readonly htpasswd: string;
  readonly log: string;
  readonly storage: string;
  readonly server: LocalServer;
}

const SHARING = {
  "sharing-type": "csv",
  "sharing-collection-by-map": "True",
  "sharing-permit-create-map": "True",
};

async function hasSharing([program = "", ...words]: readonly string[], { signal }: Task): Promise<boolean> {
  const help = promisify(execFile)(program, [...words, "--help"], { signal, timeout: 10_000 });
  // A program that cannot be run is reported when it is started.
  return (await help.catch(() => undefined))?.stdout.includes("--sharing-permit-create-map") ?? false;
}

export function sandboxRadicale(slot: Slot, command?: readonly string[]): SandboxRadicale {
  const { folder, port } = slot;
  const [htpasswd, storage] = [join(folder, "htpasswd"), join(folder, "data")];
  const server = new SupervisedServer({
    label: "Radicale",
    ...slot,
    async install(task) {
      if (command) return configuredCommand("radicale.command", command);
      return [await (await import("./program/index.js")).radicale.ensure(await cacheFor(folder), task)];
    },
    async prepare(program, task) {
      if (!(await unlessMissing(stat(htpasswd)))) await writeAtomically(htpasswd, "", { mode: 0o600 });
      // Radicale refuses an option that it does not know, and 3.1.8 has no others than these.
      const options = {
        // Empty, which keeps the system's and the user's own config out.
        config: "",
        "server-hosts": `127.0.0.1:${port}`,
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": htpasswd,
        "auth-htpasswd-encryption": "bcrypt",
        "auth-delay": "0",
        "storage-filesystem-folder": storage,
        "logging-level": "warning",
        ...((!command || (await hasSharing(program, task))) && SHARING),
      };
      return {
        command: [...program, ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, value])],
      };
    },
  });
  return { url: `http://127.0.0.1:${port}`, htpasswd, storage, log: new DetachedProcess(folder).log, server };
}
