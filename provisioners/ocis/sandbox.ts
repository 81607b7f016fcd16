import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { newSecret } from "../../core/engine/credentials.js";
import { unlessMissing } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import type { LocalServer } from "../../core/engine/target.js";
import { configuredCommand } from "../../sandbox/commands.js";
import type { Slot } from "../../sandbox/slot.js";
import { SupervisedServer } from "../../sandbox/supervised-server.js";

export interface SandboxOcis {
  readonly url: string;
  readonly label: string;
  readonly caFile?: string;
  readonly adminPassword: () => Promise<string>;
  readonly server: LocalServer;
  readonly afterRemoval?: (userId: string) => Promise<void>;
}

export function sandboxStandIn(slot: Slot): SandboxOcis {
  const { folder, port } = slot;
  const label = "oCIS stand-in";
  const server = new SupervisedServer({
    label: `the ${label}`,
    ...slot,
    install: () =>
      Promise.resolve([
        process.execPath,
        fileURLToPath(new URL("../../sandbox/ocis-stand-in/main.js", import.meta.url)),
      ]),
    async prepare(program) {
      const env = { IDM_ADMIN_PASSWORD: await adminPasswordIn(folder) };
      return { command: [...program, join(folder, "data"), String(port)], env };
    },
  });
  return { url: `http://127.0.0.1:${port}`, label, server, adminPassword: () => adminPasswordIn(folder) };
}

export function sandboxOcis(slot: Slot, command: readonly string[]): SandboxOcis {
  const { folder, port } = slot;
  const place = { folder, port, url: `https://127.0.0.1:${port}`, caFile: certificateIn(folder) };
  const server = new SupervisedServer({
    label: "oCIS",
    ...slot,
    install: () => configuredCommand("ocis.command", command),
    async prepare(program, task) {
      return (await import("./real-server.js")).prepareOcis(
        program,
        place,
        await adminPasswordIn(folder),
        task,
      );
    },
    isReady: async (task) =>
      (await import("./real-server.js")).isReady(place, await adminPasswordIn(folder), task),
  });
  return {
    url: place.url,
    label: "oCIS",
    caFile: place.caFile,
    afterRemoval: async (userId) => (await import("./real-server.js")).removeLeftovers(place, userId),
    server,
    adminPassword: () => adminPasswordIn(folder),
  };
}

function certificateIn(folder: string): string {
  return join(folder, "data/proxy/server.crt");
}

/** Made at the first start. It lies beside the data that it opens, so that neither outlives the other. */
async function adminPasswordIn(folder: string): Promise<string> {
  const path = join(folder, "admin-password");
  const known = await unlessMissing(readFile(path, "utf8"));
  if (known !== undefined) return known;
  const password = newSecret();
  await writeAtomically(path, password, { mode: 0o600, durable: true });
  return password;
}
