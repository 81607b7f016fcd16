import { once } from "node:events";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ALL_OFF, Project } from "../../support/project.js";
import { startProxy, type Fault } from "../../support/scripted-proxy.js";
import { clientsOf } from "../../support/read-back.js";
import { startRadicale, type RadicaleOptions } from "../../support/servers.js";

export const BULK = "PUT large-calendar/";
export const RECORD = ".mcptest/accounts/mcptest/radicale.json";
export const NONE = { events: 0, calendars: 0, contacts: 0, folders: 0, mails: 0, notes: 0 };

/** A project with the `large` preset on a Radicale of the user's, behind a proxy that counts. */
export async function watchedRadicale(settings: object, options: RadicaleOptions = {}) {
  const server = await startRadicale(options);
  const proxy = await startProxy(server.config.url);
  const radicale = { ...server.config, url: proxy.url };
  const config = { ...ALL_OFF, radicale, presets: ["large"], ...settings };
  const project = await Project.create(config, { generated: false });
  const storage = (collection: string) => join(server.storageOf("mcptest"), collection);
  const stored = async (collection: string) =>
    (await readdir(storage(collection))).filter((name) => !name.startsWith(".")).sort();

  return {
    config,
    server,
    proxy,
    project,
    storage,
    stored,
    /** Past the proxy. */
    home: async () => clientsOf(await project.open()).radicale.at(`${server.config.url}/mcptest/`),
    /** The requests that `work` makes, with their paths decoded and relative to the home. */
    async during(work: () => Promise<unknown>): Promise<string[]> {
      proxy.requests.length = 0;
      await work();
      return proxy.requests.map((request) => decodeURIComponent(request.replace("/mcptest/", "")));
    },
    async removeFrom(collection: string, count: number): Promise<void> {
      for (const name of (await stored(collection)).slice(0, count))
        await rm(join(storage(collection), name));
    },
    /** Runs `recreate` until `fault` calls `kill`. */
    async recreateUntil(fault: (request: string, kill: () => void) => Fault | undefined): Promise<void> {
      const child = project.spawn(["recreate", "--allow-load", "--quiet"], { stdio: "ignore" });
      proxy.fault = (request) => fault(request, () => child.kill("SIGKILL"));
      const [, signal] = await once(child, "exit");
      proxy.fault = () => undefined;
      if (signal !== "SIGKILL") throw new Error("The run ended before it could be killed.");
    },
    async [Symbol.asyncDispose]() {
      for (const resource of [project, proxy, server]) await resource[Symbol.asyncDispose]();
    },
  };
}

export type Watched = Awaited<ReturnType<typeof watchedRadicale>>;

export const only = (pattern: RegExp, requests: string[]) =>
  requests.filter((request) => pattern.test(request));
export const writesIn = (requests: string[]) => only(/^(PUT|DELETE|MOVE) /, requests);
