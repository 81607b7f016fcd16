import type { Task } from "../../core/support/reporter.js";
import type { LocalServer } from "../../core/engine/target.js";
import { cacheFor, configuredCommand } from "../../sandbox/commands.js";
import { SupervisedServer } from "../../sandbox/supervised-server.js";

export interface JoplinStart {
  readonly profile: string;
  readonly port: number;
  readonly command?: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

export interface JoplinApp {
  readonly app: LocalServer;
  /** The program and its first arguments. Undefined while the pinned copy is not installed. */
  readonly findCommand: () => Promise<readonly string[] | undefined>;
}

/** Joplin's terminal app as the server of one profile. */
export function joplinApp({ profile, port, command, env }: JoplinStart): JoplinApp {
  const pinned = async (): Promise<(typeof import("./program/index.js"))["joplin"]> =>
    (await import("./program/index.js")).joplin;
  const install = async (task: Task): Promise<readonly string[]> =>
    command
      ? configuredCommand("joplin.command", command)
      : [process.execPath, await (await pinned()).ensure(await cacheFor(profile), task)];
  const findCommand = async (): Promise<readonly string[] | undefined> => {
    if (command) return configuredCommand("joplin.command", command);
    const main = await (await pinned()).find(await cacheFor(profile));
    return main === undefined ? undefined : [process.execPath, main];
  };
  const app = new SupervisedServer({
    label: "Joplin",
    folder: profile,
    port,
    mayRunAlready: true,
    install,
    prepare: (program) => ({
      command: [...program, "--profile", profile, "server", "start", "--quiet"],
      env,
    }),
  });
  return { app, findCommand };
}
