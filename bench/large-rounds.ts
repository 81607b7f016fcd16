// One round of each measurement of the large preset.
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { USUAL_COUNTS } from "../core/manifest/counts.js";
import type { Account } from "../dist/index.js";
import { event } from "../tests/support/clients.js";
import { Project } from "../tests/support/project.js";
import { clientsOf } from "../tests/support/read-back.js";
import { askForSigns, bareClientsOf } from "./bare.js";
import { measureChanges } from "./items.js";
import { check, QUICK_REPEATS, type Samples } from "./measure.js";
import { changeEachBackend, timeGenerate } from "./rounds.js";

const CALENDAR = "large-calendar/";
const SAMPLE_CALENDAR = "sample/";
/** How full the calendar is where single PUTs are sampled. */
export const FILLINGS = [0, 0.5, 1];
export const PUTS_PER_FILLING = 10;

/** The whole reset after the calendar was deleted: its looks, the load and the reading back. */
export async function measureLoad(samples: Samples, account: Account): Promise<void> {
  await clientsOf(account).radicale.must("DELETE", CALENDAR);
  const { changes } = await samples.time("load", () => account.reset({ only: ["radicale"] }));
  check(changes.length === USUAL_COUNTS.events + 1, "the calendar and its events to be made");
}

/** The calendar is filled in bulk up to each point, and the preset's next events are then PUT one by one. */
export async function measureSinglePuts(samples: Samples, account: Account): Promise<void> {
  const { manifest } = account;
  const { radicale } = clientsOf(account);
  const events = [];
  for (const item of manifest.ofKind("event").filter(({ path }) => path.startsWith(CALENDAR)))
    events.push({ name: item.path.slice(CALENDAR.length), text: (await manifest.read(item)).toString() });
  for (const filling of FILLINGS) {
    const count = Math.round(filling * (events.length - PUTS_PER_FILLING));
    const entries = events.slice(0, count).map(({ text }) => /BEGIN:VEVENT.*END:VEVENT\r\n/s.exec(text)?.[0]);
    await radicale.must("PUT", SAMPLE_CALENDAR, `BEGIN:VCALENDAR\r\n${entries.join("")}END:VCALENDAR\r\n`);
    for (const { name, text } of events.slice(count, count + PUTS_PER_FILLING))
      await samples.time(`PUT at ${filling}`, () => radicale.must("PUT", SAMPLE_CALENDAR + name, text));
    await radicale.must("DELETE", SAMPLE_CALENDAR);
  }
}

/** The bare requests are those that a reset needs of each server, and a stat of each mail, all at once. */
export async function measureIdleReset(samples: Samples, account: Account): Promise<void> {
  const clients = await bareClientsOf(account);
  const { root } = account.connection.mail;
  const statMails = async (): Promise<void> => {
    // The requests leave first.
    await new Promise((resolve) => setTimeout(resolve));
    for (const name of readdirSync(root, { recursive: true, encoding: "utf8" })) lstatSync(join(root, name));
  };
  await account.reset();
  for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
    const { changes } = await samples.time("reset, nothing changed", () => account.reset());
    check(changes.length === 0, "nothing to reset");
    await samples.time("bare requests", () => Promise.all([askForSigns(clients), statMails()]));
    await measureChanges(samples, account, 0);
  }
}

export async function measureOneChange(samples: Samples, account: Account): Promise<void> {
  const { path, uid } = account.manifest.get("large-event-003000", "event");
  await clientsOf(account).radicale.must("PUT", path, event(uid));
  await measureChanges(samples, account, 1);
  const requests: string[] = [];
  const reporter = { detail: (line: string) => requests.push(line) };
  const { changes } = await samples.time("one change", () => account.reset({ reporter }));
  check(changes.length === 1, "one repair");
  samples.add(
    "one change, writes",
    // Radicale lists its shares in answer to a POST.
    requests.filter((line) => /: (PUT|PROPPATCH|DELETE|MOVE|MK\w+) /.test(line)).length,
  );
}

/** The same four changes as on `base`. */
export async function measureChangeEach(samples: Samples, name: string, account: Account): Promise<void> {
  const clients = await bareClientsOf(account);
  for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
    await changeEachBackend(account, clients);
    const { changes } = await samples.time(name, () => account.reset());
    check(changes.length === 4, "four repairs");
  }
}

export async function measureScale(samples: Samples, scale: number): Promise<void> {
  await using project = await Project.create({ presets: ["large"] }, { generated: false });
  await timeGenerate(samples, `scale ${scale}`, project, "--scale", String(scale));
}
