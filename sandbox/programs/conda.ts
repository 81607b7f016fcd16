import { join } from "node:path";
import type { Recipe } from "./private-copy.js";
import { CommandFailed, run } from "./run.js";
import { findAllOnPath } from "./search-path.js";
import { step } from "./step.js";

const CLIENTS = ["micromamba", "mamba", "conda"];

/** A private environment with conda-forge's package of a program. `trialArgs` must make it exit with 0. */
export function condaPackage(name: string, trialArgs: readonly string[]): Recipe {
  const entry = `env/bin/${name}`;
  return {
    title: name,
    inputs: ["conda-forge", name],
    entry,
    async install(folder, task) {
      const [client] = await findAllOnPath(CLIENTS);
      if (!client) throw new CommandFailed(`PATH has no conda client (${CLIENTS.join(", ")}).`);
      // The clients refuse a prefix that exists already, so the environment lies one level down.
      const create = ["create", "--yes", "--quiet", "--prefix", join(folder, "env")];
      const channel = ["--override-channels", "--channel", "conda-forge"];
      await step(`Downloading ${name} from conda-forge`, task, () =>
        run(client, [...create, ...channel, name], task),
      );
      await run(join(folder, entry), trialArgs, task);
    },
  };
}
