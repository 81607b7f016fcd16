// The example server as a process of its own, and a client for it.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import {
  Client,
  ClientCredentialsProvider,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { parse } from "yaml";
import { withLock } from "../../../core/support/lock.js";
import { CHECKOUT, temporaryFolder } from "../../support/project.js";
import { TEST_SETUP } from "../../support/tools.js";

export const EXAMPLE = join(CHECKOUT, "examples/connectors");
const PRELOAD = fileURLToPath(new URL("preload.cjs", import.meta.url));

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Tests reach into whatever JSON there is.
export type Json = any;

let installed: Promise<unknown> | undefined;

/** Test files run side by side, and take turns here. */
export function installExample(): Promise<unknown> {
  const script = ["--input-type=module", "--eval", '(await import("./install.js")).install()'];
  return (installed ??= withLock(join(CHECKOUT, "node_modules/.cache/example.lock"), TEST_SETUP, () =>
    promisify(execFile)(process.execPath, script, { cwd: EXAMPLE }),
  ));
}

/** The example's own mapping and snapshots, for a server at this address. */
export async function connectorsAt(origin: string): Promise<Json> {
  const text = await readFile(join(EXAMPLE, "mcptest.yaml"), "utf8");
  const { connectors } = parse(text.replaceAll("${CONNECTORS_PORT}", new URL(origin).port));
  for (const name in connectors) {
    connectors[name].snapshot = join(EXAMPLE, `mcptest-snapshots/${name}.json`);
    delete connectors[name].knownFailures;
  }
  return connectors;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** @param config Goes into a config.json of the server's own, which no reset repairs. */
export async function startServer(config: Json, { fault = "", origin = "", caFile = "" } = {}) {
  await installExample();
  const folder = await temporaryFolder();
  const file = join(folder, "config.json");
  const configure = (changes: Json = {}) => writeFile(file, JSON.stringify({ ...config, ...changes }));
  await configure();
  const child = spawn(
    process.execPath,
    [
      ...(fault ? ["--require", PRELOAD] : []),
      ...[join(EXAMPLE, "dist/main.js"), "--config", file, "--port", "0"],
      ...(origin ? ["--origin", origin] : []),
    ],
    {
      env: { ...process.env, FAULT: fault, NODE_EXTRA_CA_CERTS: caFile },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const ended = once(child, "exit");
  const [line] = await Promise.race([
    once(child.stdout, "data"),
    ended.then(([code]) => Promise.reject(new Error(`The server ended with ${code}.`))),
  ]);
  const url = String(line).trim();

  /** Logs in with the SDK's own provider, which `check` does not use. */
  async function call(name: `${string}/${string}`, args: Json = {}) {
    const [endpoint, tool] = name.split("/");
    const authProvider = new ClientCredentialsProvider({
      clientId: "test",
      clientSecret: config.test.token,
      expectedIssuer: url,
    });
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/${endpoint}`), { authProvider }));
    try {
      const result = await client.callTool({ name: tool!, arguments: args }, { timeout: 600_000 });
      const blocks: Json[] = result.content;
      const text = blocks.flatMap((block) => block.text ?? []).join("\n");
      return { isError: result.isError ?? false, blocks, text };
    } finally {
      await client.close();
    }
  }

  return {
    url,
    configure,
    call,
    async json(...args: Parameters<typeof call>): Promise<Json> {
      const { isError, text } = await call(...args);
      if (isError) throw new Error(`${args[0]} was refused: ${text}`);
      return JSON.parse(text);
    },
    async refusal(...args: Parameters<typeof call>): Promise<string> {
      const { isError, text } = await call(...args);
      if (!isError) throw new Error(`${args[0]} took ${JSON.stringify(args[1])}: ${text.slice(0, 200)}`);
      return text;
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await ended;
      await rm(folder, { recursive: true, force: true });
    },
  };
}
