import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { card, event, setProperty, type Client } from "../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../support/project.js";
import { clientsOf, readRadicale, type Snapshot } from "../support/read-back.js";
import { expectRepair } from "../support/repair.js";
import { oldRadicale, pinnedRadicale } from "../support/tools.js";

const TIMED = "calendar-test/timed-event@mcptest.example.ics";
const MAX = "contacts-test/max-mustermann@mcptest.example.vcf";

const DAMAGE: [string, (home: Client) => Promise<unknown>, string[]][] = [
  [
    "an edited event",
    (home) => home.must("PUT", TIMED, event("timed-event@mcptest.example")),
    [`update ${TIMED}`],
  ],
  ["a deleted contact", (home) => home.must("DELETE", MAX), [`create ${MAX}`]],
  [
    "extra items with awkward names",
    async (home) => {
      await home.must("PUT", "calendar-test/%C3%BC%20%23%25&.ics", event("a"));
      await home.must("PUT", "contacts-test/2026", card("b"));
    },
    ["delete calendar-test/ü #%&.ics", "delete contacts-test/2026"],
  ],
  [
    "a renamed event, which keeps its UID",
    (home) => home.move(TIMED, "calendar-test/moved.ics"),
    ["delete calendar-test/moved.ics", `create ${TIMED}`],
  ],
  [
    "another UID under a seeded name",
    async (home) => {
      await home.must("DELETE", TIMED);
      await home.must("PUT", TIMED, event("impostor"));
    },
    [`update ${TIMED}`],
  ],
  ["an extra calendar", (home) => home.must("MKCALENDAR", "extra/"), ["delete extra/"]],
  [
    "a renamed calendar",
    (home) => setProperty(home, "calendar-test/", "<displayname>2026</displayname>"),
    ["update calendar-test/"],
  ],
  [
    "a property that was not there",
    (home) => setProperty(home, "contacts-test/", '<note xmlns="urn:example">x</note>'),
    ["update contacts-test/"],
  ],
];

describe.each([
  ["the pinned Radicale", pinnedRadicale],
  ["Radicale 3.1.8", oldRadicale],
])("on %s", (_, program) => {
  let project: Project;
  let account: Account;
  let home: Client;
  let seeded: Snapshot;
  const read = () => readRadicale(home);
  const stored = (path: string) =>
    project.path(".mcptest/sandbox/radicale/data/collection-root/mcptest", path);
  const contacts = () => account.manifest.ofKind("contact").map(({ path }) => `create ${path}`);

  beforeAll(async () => {
    project = await Project.create({ ...ALL_OFF, radicale: { command: await program() } });
    account = await project.open();
    await account.recreate();
    home = clientsOf(account).radicale;
    seeded = await read();
  });
  afterAll(() => project.remove());

  test("the home holds the manifest's items and nothing else", async () => {
    const items = account.manifest.ofKind("event", "task", "contact");
    const paths = ["calendar-test/", "contacts-test/", ...items.map(({ path }) => path)];
    expect(Object.keys(seeded).sort()).toEqual(paths.sort());
    for (const { path, marker } of items)
      expect(String(seeded[path]).replace(/\r\n /g, "")).toContain(marker);
    expect(seeded["calendar-test/"]).toEqual(
      expect.arrayContaining(["displayname Testkalender", 'comp name="VEVENT" /', 'comp name="VTODO" /']),
    );
    expect(seeded[MAX]).toContain("FN:Max Mustermann");
    expect(await account.verify({ deep: true })).toMatchObject({ ok: true });
  });

  test("the login is a bcrypt line below our mark", async () => {
    expect(await project.read(".mcptest/sandbox/radicale/htpasswd")).toMatch(
      /^# mcptest .*\nmcptest:\$2b\$05\$\S{53}\n$/,
    );
  });

  test.each(DAMAGE)("reset repairs %s", async (_, damage, changes) => {
    await damage(home);
    await expectRepair(account, changes, read, seeded);
  });

  test("only a collection whose files have changed is asked for its ETag, unless the look is deep", async () => {
    const collectionsAsked = async (deep = false) => {
      const details: string[] = [];
      await account.reset({ deep, reporter: { detail: (line) => details.push(line) } });
      return new Set(details.flatMap((line) => /PROPFIND \/mcptest\/([\w-]+)/.exec(line)?.[1] ?? []));
    };
    await home.must("DELETE", MAX);
    expect(await collectionsAsked()).toEqual(new Set(["contacts-test"]));
    expect(await collectionsAsked()).toEqual(new Set());
    expect(await collectionsAsked(true)).toEqual(new Set(["calendar-test", "contacts-test"]));
  });

  test("reset repairs an item that was edited in its file, to the same length", async () => {
    writeFileSync(stored(MAX), readFileSync(stored(MAX), "utf8").replace("FN:Max", "FN:Moe"));
    await expectRepair(account, [`update ${MAX}`], read, seeded);
  });

  test("reset sees a write that ends while its first request waits", async () => {
    let write: (() => void) | undefined = () => rmSync(stored(MAX));
    const detail = (line: string) => {
      if (!line.includes("PROPFIND /mcptest/ ")) return;
      write?.();
      write = undefined;
    };
    expect(changesOf(await account.reset({ reporter: { detail } }))).toEqual([`create ${MAX}`]);
  });

  test("reset restores a deleted address book", async () => {
    await home.must("DELETE", "contacts-test/");
    await expectRepair(account, ["create contacts-test/", ...contacts()], read, seeded);
  });

  test("reset replaces a calendar that stands in the address book's place", async () => {
    await home.must("PUT", "contacts-test/", event("x"), { "content-type": "text/calendar" });
    await expectRepair(account, ["update contacts-test/", ...contacts()], read, seeded);
  });

  test("reset restores a deleted home", async () => {
    await home.must("DELETE", "");
    await account.reset();
    expect(await read()).toEqual(seeded);
  });
});
