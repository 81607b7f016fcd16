import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import type { Context } from "../../core/engine/provisioner.js";
import { ConfigFile } from "../../provisioners/server-config/config-file.js";
import { guard } from "../../provisioners/server-config/guard.js";
import { openServerConfig } from "../../provisioners/server-config/provisioner.js";
import type { ServerConfigSettings } from "../../provisioners/server-config/settings.js";
import { recordingTask, scratch, type RecordingTask } from "../core/support.js";
import { readerPython } from "../support/tools.js";

export const SEEDED = { seed: 20261207, numRuns: 300 };
export const lineEnd = fc.constantFrom("\n", "\r\n");

export function contextFor(user: string, overrides: Partial<Context> = {}): Context & RecordingTask {
  return {
    ...recordingTask(),
    user,
    secret: `${user}-secret`,
    secrets: { radicale: `${user}-r`, ocis: `${user}-o`, joplin: `${user}-j`, "server-config": `${user}-t` },
    memory: { evidence: undefined, record: () => Promise.resolve() },
    recorded: false,
    adopting: false,
    timeoutMs: 1000,
    ...overrides,
  };
}

/** Nothing is sent to these addresses: they are only written down. */
export function settingsFor(file: string, more: Partial<ServerConfigSettings> = {}): ServerConfigSettings {
  const addresses = {
    radicale: "https://dav.example/prefix",
    ocis: "https://files.example",
    joplin: "http://notes.example:41186",
    mail: "/mail",
  };
  return { file, own: false, client: "test", shapes: {}, addresses, ...more };
}

export async function configWith(content?: object | string) {
  const original = typeof content === "object" ? JSON.stringify(content, null, 2) : content;
  const folder = await scratch(original === undefined ? {} : { "config.json": original });
  const path = join(folder, "config.json");
  const text = () => readFile(path, "utf8");
  const open = (more: Partial<ServerConfigSettings> = {}, overrides: Partial<Context> = {}) => {
    const [settings, context] = [
      settingsFor(path, more),
      contextFor("mcptest", { recreating: true, ...overrides }),
    ];
    const provisioner = openServerConfig(settings, context);
    return {
      provisioner,
      guard: () => guard(settings, context, context.recreating ?? false),
      warnings: context.said.warn,
      write: async () => (await provisioner.planAccount()).apply(),
      remove: async () => (await provisioner.planRemoval()).apply(),
      secrets: (adopting: boolean) => new ConfigFile(settings, context).secrets(adopting),
    };
  };
  return { folder, path, original, text, open, values: async () => JSON.parse(await text()) };
}

/** What Python makes of each file, all in one process. */
export async function readWithPython(kind: "json" | "aliases", files: readonly Buffer[]): Promise<unknown[]> {
  const script = fileURLToPath(new URL("read.py", import.meta.url));
  const input = JSON.stringify(files.map((file) => file.toString("base64")));
  return JSON.parse(execFileSync(await readerPython(), [script, kind], { input, encoding: "utf8" }));
}

/** Whether `after` can be made from `before` by insertions alone. */
export function onlyInserts(before: string, after: string): boolean {
  let matched = 0;
  for (const character of after.split("")) if (character === before[matched]) matched++;
  return matched === before.length;
}
