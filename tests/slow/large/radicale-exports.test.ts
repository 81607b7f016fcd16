// A user's exports, large enough for the bulk load, with items that Radicale refuses or alters among them.
import { readFile, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calendarOf, eventOf, UNKNOWN_ALARM } from "../../own-data/exports.js";
import { ALL_OFF, changesOf, Project } from "../../support/project.js";
import { clientsOf, readTree } from "../../support/read-back.js";
import { debianRadicale, pinnedRadicale } from "../../support/tools.js";
import { NONE, only, watchedRadicale, writesIn, type Watched } from "./radicale-support.js";

const CONFIG = { counts: NONE, include: "data" };
const UTC = "DTSTART:20260701T120000Z";
const ALARM = ["BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:Soon", "TRIGGER:-P0DT0H10M0S", "END:VALARM"];

const many = <T>(count: number, make: (index: number) => T[]): T[] =>
  Array.from({ length: count }, (_, index) => make(index)).flat();
const cardOf = (uid: string, version: string, ...lines: string[]) =>
  ["BEGIN:VCARD", `VERSION:${version}`, `UID:${uid}`, `FN:Card ${uid}`, ...lines, "END:VCARD", ""].join(
    "\r\n",
  );

// Every tenth UID is not the item's name in the manifest, and Radicale refuses the first in any URL.
const uidAt = (index: number) =>
  index === 0 ? "urn:uuid:0" : index % 10 === 0 ? `{${index}}` : `item-${index}@example.org`;
const events = (count: number) =>
  many(count, (index) =>
    eventOf(uidAt(index), index % 8 === 0 ? "DTSTART;TZID=Asia/Tokyo:20260701T120000" : UTC, ...ALARM),
  );
const cards = (count: number) =>
  many(count, (index) => [cardOf(uidAt(index), "3.0", "TEL;type=CELL;type=pref:1")]);

async function storedText({ stored, storage }: Watched, collection: string): Promise<string> {
  const read = (name: string) => readFile(join(storage(collection), name), "utf8");
  return (await Promise.all((await stored(collection)).map(read))).join("");
}

test.for([
  ["the pinned Radicale", pinnedRadicale, false],
  ["Debian's Radicale", debianRadicale, true],
] as const)(
  "on %s, the refused and the altered are named, and all others are seeded",
  async ([, program, cutsAtCommas]) => {
    await using radicale = await watchedRadicale(CONFIG, { program: await program() });
    const { project, stored } = radicale;
    const odd = [
      ...eventOf("comma", UTC, "LOCATION:Hof, hinten"),
      ...eventOf("alarm", UTC, ...UNKNOWN_ALARM),
    ];
    await project.write("data/calendar/work.ics", calendarOf(...events(160), ...odd));
    const photo = cardOf("photo", "4.0", "PHOTO:data:image/png;base64,iVBORw0KGgo=", "NICKNAME:Jo,Hanni");
    await project.write("data/contacts/phone.vcf", [...cards(120), photo].join(""));
    await project.write("data/calendar/other.ics", calendarOf(...eventOf("fails", UTC)));
    radicale.proxy.fault = (request) =>
      /^PUT .*\/fails\.ics$/.test(request) ? { status: 500, body: "<h1>Out\u001b\nof luck</h1>" } : undefined;

    const first = await project.run("recreate", "--allow-load", "--json");
    expect([first.code, ...first.json.error!.message.split("\n")], first.stderr).toEqual([
      1,
      expect.stringContaining("Radicale rejected 2 items"),
      expect.stringMatching(/calendar\/other\.ics.*: 500 \(Out\\u001b of luck\)/),
      expect.stringMatching(
        /calendar\/work\.ics.*alarm.*: 400 \(Bad Request\)\. The reason is in Radicale's log/,
      ),
    ]);
    const altered = (file: string, ...changes: string[]) =>
      `Radicale does not store ${file} as it is. It changed ${changes.map((change) => change.replace(" ", ` in ${file}/`)).join("; ")}.`;
    expect(first.json.warnings).toEqual(
      cutsAtCommas
        ? [altered("contacts/phone.vcf", "NICKNAME photo", "PHOTO photo")]
        : [altered("contacts/phone.vcf", "PHOTO photo")],
    );
    expect(only(/^PUT .*-test\/$/, radicale.proxy.requests)).toHaveLength(2);
    expect([(await stored("calendar-test")).length, (await stored("contacts-test")).length]).toEqual([
      161, 121,
    ]);
    const calendar = await storedText(radicale, "calendar-test");
    expect(calendar).not.toContain("Placeholder");
    expect(calendar.match(/^PRODID:.*/gm)).toEqual(Array(161).fill(/^PRODID:.*/m.exec(calendarOf())![0]));

    await project.configure({ ...radicale.config, exclude: ["*/alarm", "*/fails"] });
    expect(writesIn(await radicale.during(() => project.must("reset", "--allow-load")))).toEqual([]);
    const deep = await project.must("reset", "--deep");
    expect({ ...deep, warnings: deep.warnings.toSorted() }).toMatchObject({
      changes: [],
      warnings: first.json.warnings,
    });
    expect((await project.must("verify")).warnings.toSorted()).toEqual(first.json.warnings.toSorted());
    const comma = "calendar-test/comma.ics";
    await (await radicale.home()).must("PUT", comma, calendarOf(...eventOf("comma", UTC)));
    expect(changesOf(await project.must("reset"))).toEqual([`update ${comma}`]);
    expect(await storedText(radicale, "calendar-test")).toBe(calendar);
  },
);

const URN_CARDS = many(60, (index) => [cardOf(`urn:uuid:${index}`, "4.0")]).join("");

test("cards with a urn:uuid go in with the bulk load, where the server takes such a name", async () => {
  await using radicale = await watchedRadicale(CONFIG, { program: await debianRadicale() });
  await radicale.project.write("data/contacts/phone.vcf", URN_CARDS);
  await radicale.project.must("recreate", "--allow-load");
  expect(only(/^PUT .*contacts-test\//, radicale.proxy.requests)).toHaveLength(1);
  expect((await storedText(radicale, "contacts-test")).match(/^UID:urn:uuid:/gm)).toHaveLength(60);
});

test("and in the sandbox, whose Radicale does not", async () => {
  const config = { ...ALL_OFF, ...CONFIG, presets: ["large"], radicale: { command: await pinnedRadicale() } };
  await using project = await Project.create(config, { generated: false });
  await project.write("data/contacts/phone.vcf", URN_CARDS);
  const { stderr } = await project.run("recreate", "--verbose");
  expect(stderr.match(/PUT \S*contacts-test\//g)).toHaveLength(1);
  const account = await project.open();
  const { path, uid } = account.manifest.ofKind("contact")[0]!;
  expect((await clientsOf(account).radicale.must("GET", path)).text).toContain(`UID:${uid}`);
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
});

test("a card that makes Radicale refuse the whole load is found", async () => {
  await using radicale = await watchedRadicale(CONFIG, {
    settings: { server: { max_resource_size: "5000" } },
  });
  const { project } = radicale;
  await project.write(
    "data/contacts/phone.vcf",
    [...cards(300), cardOf("big", "3.0", `NOTE:${"x".repeat(6000)}`)].join(""),
  );
  const { code, json } = await project.run("recreate", "--allow-load", "--json");
  expect([code, json.error?.message]).toEqual([
    1,
    expect.stringMatching(/rejected an item.*\n.*contacts\/phone\.vcf.*big.*: 412.*Radicale's log/),
  ]);
  expect(await radicale.stored("contacts-test")).toHaveLength(300);
  expect(await storedText(radicale, "contacts-test")).not.toContain("Placeholder");
  expect(changesOf((await project.run("verify", "--json")).json)).toEqual(["create contacts-test/big.vcf"]);
});

test("a refused typed seed beside an export is named, and the export is seeded", async () => {
  await using radicale = await watchedRadicale(
    { ...CONFIG, seeds: "seeds.mjs" },
    { settings: { server: { max_resource_size: "5000" } } },
  );
  const { project } = radicale;
  await project.write("data/contacts/phone.vcf", cards(3).join(""));
  await project.write(
    "seeds.mjs",
    `import { contact } from "mcptest/seeds";
    export default [contact("big", { about: "", givenName: "A", familyName: "B", emails: {}, note: "x".repeat(6000) })];`,
  );
  const { json } = await project.run("recreate", "--allow-load", "--json");
  expect(json.error?.message).toMatch(/rejected an item.*\n {2}big: 412/);
  expect(await radicale.stored("contacts-test")).toHaveLength(3);
});

test("a run that is killed among the items' own writes is followed by one that writes only the rest", async () => {
  await using radicale = await watchedRadicale(CONFIG);
  await radicale.project.write("data/calendar/work.ics", calendarOf(...events(200)));
  let written = 0;
  await radicale.recreateUntil((request, kill) => {
    if (!/^PUT .*\.ics$/.test(request) || ++written <= 120) return undefined;
    kill();
    return { hang: true };
  });
  expect(await storedText(radicale, "calendar-test")).toContain("Placeholder");
  const writes = writesIn(await radicale.during(() => radicale.project.must("reset")));
  // Up to three writes were under way beside the one that was stopped.
  expect(writes.length).toBeLessThanOrEqual(83);
  expect(await storedText(radicale, "calendar-test")).not.toContain("Placeholder");
  expect((await radicale.project.must("verify", "--deep")).changes).toEqual([]);
});

test("the real calendar that an export came from keeps its events when it is linked in the copy's place", async () => {
  await using radicale = await watchedRadicale(CONFIG);
  const { server, project, storage } = radicale;
  const exported = [eventOf("same", UTC), eventOf("moved", UTC)];
  await project.write("data/calendar/family/export.ics", calendarOf(...exported.flat()));
  const real = [exported[0]!, eventOf("moved", "DTSTART:20260801T120000Z"), eventOf("newer", UTC)];
  await server.as("anna").must("PUT", "family/", calendarOf(...real.flat()));
  const annas = () => readTree(server.storageOf("anna"), { exact: true, skip: /\.Radicale\.cache/ });
  const before = await annas();
  const account = await project.open();
  await account.recreate({ allowLoad: true });

  await radicale.removeFrom("family", 1);
  expect(writesIn(await radicale.during(() => account.reset()))).toEqual(["PUT family/moved.ics"]);

  await rm(storage("family"), { recursive: true });
  await symlink(join(server.storageOf("anna"), "family"), storage("family"));
  await account.reset();
  expect(await annas()).toEqual(before);
  expect(await radicale.stored("family")).toEqual(["moved.ics", "same.ics"]);
});
