import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { ALL_OFF, Project } from "../../support/project.js";
import { clientsOf } from "../../support/read-back.js";
import { startServer, type Json } from "./server.js";

export const INBOX = { account: "mcp-test-mail", folder: "INBOX" };
export const range = (length: number) => Array.from({ length }, (_, index) => index);
export const notice = (pattern: RegExp) => [expect.stringMatching(pattern)];

/** An account in these backends, and the example server on its config.json. */
export async function startSeeded(...backends: string[]) {
  const off = Object.entries(ALL_OFF).filter(([name]) => ![...backends, "serverConfig"].includes(name));
  const project = await Project.create(Object.fromEntries(off));
  await project.must("recreate");
  const account = await project.open();
  const config: Json = JSON.parse(await project.read("output/config.json"));
  const server = await startServer(config);
  return {
    ...{ project, account, config, server, clients: clientsOf(account) },

    /** Makes a mail folder with these files. */
    async deliver(folder: string, messages: Record<string, string | Buffer>) {
      const cur = join(account.connection.mail.root, "own", folder, "cur");
      await mkdir(cur, { recursive: true });
      for (const [name, data] of Object.entries(messages)) await writeFile(join(cur, name), data);
      return { account: "own", folder };
    },

    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      await project.remove();
    },
  };
}
