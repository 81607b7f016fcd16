// What the fault proxy costs: the time that it adds to a small request, and its memory while a large body passes.
import type { Connection } from "../dist/index.js";
import { table } from "../scripts/render.js";
import { Client, ocisClient } from "../tests/support/clients.js";
import { logIn } from "../tests/support/imap.js";
import { ALL_OFF, OCIS_COMMAND, Project, SANDBOX_OCIS } from "../tests/support/project.js";
import { HEADINGS, judged, verdict } from "./goals.js";
import { check, Samples } from "./measure.js";
import { peakMegabytes } from "./proxy-memory.js";

const CONFIG = { ...ALL_OFF, radicale: {}, ocis: SANDBOX_OCIS, mail: { imap: true } };
const REPEATS = 100;
const MOST_MS_MORE = 2;
const MOST_MEGABYTES = 150;

async function smallRequests(connection: Connection, stack: AsyncDisposable[]) {
  const { user, radicale } = connection;
  const calendar = new Client(radicale.calendarUrl, { user, password: radicale.password });
  const drive = ocisClient(user, connection.ocis);
  const mail = await logIn(connection);
  stack.push(mail);
  return {
    "Radicale OPTIONS": () => calendar.must("OPTIONS", ""),
    "oCIS PROPFIND": () => drive.must("PROPFIND", "", undefined, { depth: "0" }),
    "IMAP NOOP over TLS": () => mail.noop(),
  };
}

async function timeRows(rounds: number): Promise<string[][]> {
  await using project = await Project.create(CONFIG);
  await project.must("recreate");
  await using plain = await project.open();
  await project.configure({ ...CONFIG, faults: true });
  await project.must("reset");
  await using account = await project.open();

  const [samples, open] = [new Samples(), [] as AsyncDisposable[]];
  const direct = await smallRequests(plain.connection, open);
  const proxied = await smallRequests(account.connection, open);
  const names = Object.keys(direct) as (keyof typeof direct)[];
  for (const name of names)
    for (let repeat = 0; repeat < rounds * REPEATS; repeat++) {
      await samples.time<unknown>(`${name}, direct`, direct[name]);
      await samples.time<unknown>(name, proxied[name]);
    }
  for (const client of open) await client[Symbol.asyncDispose]();
  const log = await account.requests();
  check(log.length + log.omitted >= names.length * rounds * REPEATS, "the requests to pass the proxy");
  return names.map((name) => judged(samples, [name, `${name}, direct`, { msMoreAtMost: MOST_MS_MORE }]));
}

export async function benchProxy(rounds = 5): Promise<string[]> {
  const rows = await timeRows(rounds);
  const peaks = Object.entries(await peakMegabytes()).map(([name, megabytes]) => [
    name,
    `${megabytes.toFixed(0)} MB`,
    `under ${MOST_MEGABYTES} MB`,
    verdict(megabytes < MOST_MEGABYTES),
  ]);
  return [
    `Medians of ${rounds * REPEATS} requests, in turns with direct ones, on ${OCIS_COMMAND ? "the real oCIS" : "the oCIS stand-in"}.`,
    "",
    ...table([HEADINGS, ...rows]),
    "",
    ...table([["While 1 GB passes", "Peak memory", "Goal", ""], ...peaks]),
  ];
}
