// One round of each measurement. The rounds are interleaved with the baselines', so that both meet the same load.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Account } from "../dist/index.js";
import { event, searchNotes } from "../tests/support/clients.js";
import { BIN, Project } from "../tests/support/project.js";
import { askForSigns, bareClientsOf, type BareClients } from "./bare.js";
import { measureAdd, measureChanges } from "./items.js";
import { check, QUICK_REPEATS, run, type Samples } from "./measure.js";

const PRINT_PEAK_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

const mcptest = (project: Project, ...args: string[]): ReturnType<typeof run> =>
  run(process.execPath, [BIN, ...args, "--json"], { cwd: project.folder });

/** As for the baseline, oCIS runs already, and Radicale and Joplin have to be started. */
export async function measureAccount(samples: Samples, ocis: object): Promise<void> {
  await using project = await Project.create({ ocis }, { generated: false });
  await samples.time("recreate", () => mcptest(project, "recreate"));
  await using account = await project.open();
  const clients = await bareClientsOf(account);
  const note = account.manifest.get("plain-note", "note");
  check((await searchNotes(clients.joplin, note.marker ?? "")).length === 1, "search to work after recreate");

  for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
    const { changes } = await samples.time("reset, nothing changed", () => account.reset());
    check(changes.length === 0, "nothing to reset");
    await samples.time("floor", () => askForSigns(clients));
    await measureChanges(samples, account, 0);
  }

  for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
    await changeEachBackend(account, clients);
    const { changes } = await samples.time("reset, one change each", () => account.reset());
    check(changes.length === 4, "four repairs");
    await changeEachBackend(account, clients);
    await measureChanges(samples, account, 4);
    await account.reset();
  }
  await measureAdd(samples, account);
  await account.destroy();
}

export async function changeEachBackend(
  { manifest, connection }: Account,
  { radicale, ocis, joplin }: BareClients,
): Promise<void> {
  const { path, uid } = manifest.get("timed-event", "event");
  await radicale.must("PUT", path, event(uid));
  await ocis.must("PUT", manifest.get("csv-data").path, "changed");
  await joplin.must("PUT", `notes/${manifest.get("plain-note", "note").uid}`, { body: "changed" });
  await rm(join(connection.mail.root, manifest.get("welcome-mail").path));
}

/** In the sandbox with the stand-in, and with a config file to read. */
export async function measureCommand(samples: Samples, project: Project): Promise<void> {
  for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
    await samples.time("node -e 0", () => run(process.execPath, ["-e", "0"]));
    const { json } = await samples.time("mcptest reset", () => mcptest(project, "reset"));
    check(json.changes.length === 0, "nothing to reset");
  }
}

export async function measureGenerate(samples: Samples): Promise<void> {
  await using project = await Project.create({}, { generated: false });
  await timeGenerate(samples, "generate", project);
  const { json } = await samples.time("generate, nothing changed", () => mcptest(project, "generate"));
  check(json.changes.length === 0, "nothing to generate");
}

/** Also adds its peak memory, as "NAME, MB". */
export async function timeGenerate(
  samples: Samples,
  name: string,
  project: Project,
  ...options: string[]
): Promise<void> {
  const args = ["--import", PRINT_PEAK_MEMORY, BIN, "generate", "--quiet", ...options];
  const { stderr } = await samples.time(name, () => run(process.execPath, args, { cwd: project.folder }));
  samples.add(`${name}, MB`, Number(stderr) / 1024);
}
