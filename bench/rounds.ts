// One round of each measurement. The rounds are interleaved with the baselines', so that both meet the same load.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { event, searchNotes, type Client } from "../tests/support/clients.js";
import { BIN, Project } from "../tests/support/project.js";
import { clientsOf } from "../tests/support/read-back.js";
import { sharedBy } from "../tests/support/servers.js";
import { check, run, type Samples } from "./measure.js";

export const QUICK_REPEATS = 9;
const PRINT_PEAK_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

const mcptest = (project: Project, ...args: string[]): ReturnType<typeof run> =>
  run(process.execPath, [BIN, ...args, "--json"], { cwd: project.folder });

/** The sandbox has sharing turned off, so the answer is a refusal. */
export const askForRadicaleShares = (radicale: Client): ReturnType<Client["send"]> =>
  radicale.at("/.sharing/v1/").send("POST", "all/list", {});

/** As for the baseline, oCIS runs already, and Radicale and Joplin have to be started. */
export async function measureAccount(samples: Samples, ocis: object): Promise<void> {
  await using project = await Project.create({ ocis }, { generated: false });
  await samples.time("recreate", () => mcptest(project, "recreate"));
  await using account = await project.open();
  const { radicale, ocis: drive, joplin } = clientsOf(account);
  const note = account.manifest.get("plain-note", "note");
  check((await searchNotes(joplin, note.marker ?? "")).length === 1, "search to work after recreate");

  for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
    const { changes } = await samples.time("reset, nothing changed", () => account.reset());
    check(changes.length === 0, "nothing to reset");
    const bare = [radicale, drive].map(
      (client) => () => client.must("PROPFIND", "", undefined, { depth: "0" }),
    );
    await samples.time("floor", () =>
      Promise.all([
        ...bare.map((request) => request()),
        askForRadicaleShares(radicale),
        sharedBy(drive),
        joplin.must("GET", "ping"),
      ]),
    );
  }

  for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
    const { path, uid } = account.manifest.get("timed-event", "event");
    await radicale.must("PUT", path, event(uid));
    await drive.must("PUT", account.manifest.get("csv-data").path, "changed");
    await joplin.must("PUT", `notes/${note.uid}`, { body: "changed" });
    await rm(join(account.connection.mail.root, account.manifest.get("welcome-mail").path));
    const { changes } = await samples.time("reset, one change each", () => account.reset());
    check(changes.length === 4, "four repairs");
  }
  await account.destroy();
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
