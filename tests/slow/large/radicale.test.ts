import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Account } from "../../../dist/index.js";
import { event, type Client } from "../../support/clients.js";
import { changesOf } from "../../support/project.js";
import { readTree } from "../../support/read-back.js";
import { loginLine } from "../../support/servers.js";
import { oldRadicale, pinnedRadicale } from "../../support/tools.js";
import { BULK, NONE, RECORD, only, watchedRadicale, writesIn, type Watched } from "./radicale-support.js";

async function checksumsIn(folder: string): Promise<Record<string, unknown>> {
  const entries = Object.entries(await readTree(folder, { skip: /\.Radicale/ }));
  return Object.fromEntries(entries.map(([path, entry]) => [path, (entry as { sha256?: string }).sha256]));
}

describe.each([
  ["the pinned Radicale", pinnedRadicale],
  ["Radicale 3.1.8", oldRadicale],
])("on %s", (_, program) => {
  let radicale: Watched;
  let account: Account;
  let home: Client;
  let firstLoad: string[];
  const read = () => checksumsIn(radicale.storage(""));

  beforeAll(async () => {
    const counts = { ...NONE, events: 520, contacts: 120, calendars: 2 };
    radicale = await watchedRadicale({ counts }, { program: await program() });
    account = await radicale.project.open();
    firstLoad = await radicale.during(() => account.recreate({ allowLoad: true }));
    home = await radicale.home();
  });
  afterAll(() => radicale[Symbol.asyncDispose]());

  test("a large collection takes one write, and then holds each item under its name", async () => {
    expect(only(/large-c/, writesIn(firstLoad))).toEqual([BULK, "PUT large-contacts/"]);
    const items = account.manifest.ofKind("event", "contact");
    const files = Object.keys(await read()).filter((path) => !path.endsWith("/"));
    expect(files.sort()).toEqual(items.map(({ path }) => path).sort());
    for (const { path, marker } of items.filter((item) => item.marker))
      expect((await home.must("GET", path)).text).toContain(marker);
    expect((await home.list("")).get("large-calendar/")).toMatch(/displayname>Großer Kalender</);
  });

  test("a reset with nothing changed is one request", async () => {
    expect((await radicale.during(() => account.reset())).sort()).toEqual([
      "POST /.sharing/v1/all/list",
      "PROPFIND ",
    ]);
  });

  const EVENT = "large-calendar/large-event-000007@mcptest.example.ics";
  const CONTACT = "large-contacts/large-contact-000007@mcptest.example.vcf";
  const EXTRA = "large-calendar/extra.ics";
  test.for([
    ["an edited event", ["PUT", EVENT, event("large-event-000007@mcptest.example")], `PUT ${EVENT}`],
    ["a deleted event", ["DELETE", EVENT], `PUT ${EVENT}`],
    ["a deleted contact", ["DELETE", CONTACT], `PUT ${CONTACT}`],
    ["an extra event", ["PUT", EXTRA, event("extra")], `DELETE ${EXTRA}`],
  ] as [string, [string, string, string?], string][])(
    "%s costs one write, which brings the same bytes back",
    async ([, damage, repair]) => {
      const before = await read();
      await home.must(...damage);
      const requests = await radicale.during(() => account.reset());
      expect(writesIn(requests)).toEqual([repair]);
      expect(requests.length).toBeLessThanOrEqual(9);
      expect(await read()).toEqual(before);
    },
  );

  test("a mass deletion is repaired in bulk", async () => {
    const before = await read();
    await radicale.removeFrom("large-calendar", 510);
    expect(writesIn(await radicale.during(() => account.reset({ allowLoad: true })))).toEqual([BULK]);
    expect(await read()).toEqual(before);
    expect((await account.verify()).changes).toEqual([]);
  });

  test("a repair that needs no --allow-load does not reload a large collection", async () => {
    await radicale.removeFrom("large-calendar", 50);
    const writes = writesIn(await radicale.during(() => account.reset()));
    expect([writes.length, writes.includes(BULK)]).toEqual([50, false]);
  });

  test("verify --deep reads every item in a few requests, and sees what the record hides", async () => {
    const requests = await radicale.during(async () => {
      expect(await account.verify({ deep: true })).toMatchObject({ ok: true, warnings: [] });
    });
    expect(only(/^(GET|REPORT) large-c/, requests)).toHaveLength(6);

    const record = await radicale.project.read(RECORD);
    const etagOf = async () => /"(\w{64})"/.exec((await home.must("PROPFIND", EVENT)).text)![1]!;
    const seeded = await etagOf();
    await home.must("PUT", EVENT, event("large-event-000007@mcptest.example"));
    await radicale.project.write(RECORD, record.replace(seeded, await etagOf()));
    expect(changesOf(await account.verify())).toEqual([]);
    expect(changesOf(await account.reset({ deep: true }))).toEqual([`update ${EVENT}`]);
  });

  test("the copy of an adopted account has each item's bytes, read in a few requests", async () => {
    await using foreign = await watchedRadicale(
      { counts: NONE },
      { program: await program(), htpasswd: `${loginLine("mcptest")}\n` },
    );
    const summaries = ["A line\u2028separator", "A control\u0001character", ...Array(60).fill("Grüße & <b>")];
    const events = summaries.map(
      (summary, index) => /BEGIN:VEVENT.*END:VEVENT\r\n/s.exec(event(`e${index}`, summary))![0],
    );
    await foreign.server
      .as("mcptest")
      .must("PUT", "old/", `BEGIN:VCALENDAR\r\nVERSION:2.0\r\n${events.join("")}END:VCALENDAR\r\n`);
    const before = await checksumsIn(foreign.storage("old"));
    const requests = await foreign.during(() =>
      foreign.project.must("recreate", "--adopt", "mcptest", "--allow-load"),
    );
    expect(only(/^GET /, requests).length).toBeLessThanOrEqual(2);
    const copies = (await foreign.project.adoptedCopies())[0]!;
    const copy = (await readdir(copies, { recursive: true })).find((path) => path === "radicale/old")!;
    expect(await checksumsIn(join(copies, copy))).toEqual(before);
  });
});
