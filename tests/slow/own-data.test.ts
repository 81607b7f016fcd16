import { execFile } from "node:child_process";
import { readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { calendarOf, eventOf, MAIL, NOTE, SAMPLE, shortZone } from "../own-data/exports.js";
import { ODD_ENTRY_FILES } from "../own-data/odd-entries.js";
import { NOTHING } from "../own-data/support.js";
import {
  joplinId,
  MAIL_FOLDERS,
  mailOf,
  mboxOf,
  PICTURE,
  RAW,
  TAKEOUT,
  tarOf,
} from "../own-data/whole-exports.js";
import { eventsBetween } from "../quirks/personal-support.js";
import { searchNotes } from "../support/clients.js";
import { ALL_OFF, changesOf, CHECKOUT, Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";
import { startRadicale } from "../support/servers.js";
import { debianRadicale, pinnedRadicale } from "../support/tools.js";

test("a user's folder is seeded in every backend, verified and reset", async () => {
  await using project = await Project.create({ ocis: SANDBOX_OCIS, include: "data" });
  for (const [name, content] of Object.entries(SAMPLE)) await project.write(`data/${name}`, content);
  expect((await project.must("recreate")).warnings).toEqual([]);
  const account = await project.open();
  const { radicale, ocis: drive, joplin } = clientsOf(account);
  const { manifest, connection } = account;
  const [file, mail, note, series, card] = [
    manifest.get("files/Belege/100% #1 (ä).bin"),
    manifest.get("mail/privat/INBOX/Grüße.EML"),
    manifest.get("notes/Rezepte/Backen/brot.md", "note"),
    manifest.get("calendar/Privat.ICS/chor@example.org"),
    manifest.items.find(({ source }) => source === "contacts/Telefon.VCF")!,
  ];
  const filePath = `Belege/${encodeURIComponent("100% #1 (ä).bin")}`;

  expect((await drive.must("GET", filePath)).body).toEqual(SAMPLE[file.id]);
  expect(await readFile(join(connection.mail!.root, mail.path))).toEqual(MAIL);
  expect((await joplin.must("GET", `notes/${note.uid}?fields=body`)).json.body).toBe(NOTE);
  expect(await searchNotes(joplin, "Sauerteigzaunkönig")).toHaveLength(1);
  expect((await radicale.must("GET", series.path)).text.match(/BEGIN:VEVENT/g)).toHaveLength(2);
  expect((await radicale.must("GET", card.path)).text).toMatch(
    /FN:Jürgen Größe[^]*NOTE:Hof\\, hinten links[^]*TEL;TYPE=CELL,PREF/,
  );
  expect((await project.must("verify", "--deep")).changes).toEqual([]);

  await drive.must("PUT", filePath, "other");
  await radicale.must("DELETE", series.path);
  await joplin.must("PUT", `notes/${note.uid}`, { body: "other" });
  await project.write(join(".mcptest/sandbox/mail-mcptest", mail.path), "other");
  expect(changesOf(await project.must("reset"))).toEqual(
    [`create ${series.path}`, ...[file, mail, note].map(({ path }) => `update ${path}`)].sort(),
  );
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
});

const ONLY_MINE = { presets: ["large"], counts: NOTHING, include: "data" };

test.for([
  ["the pinned Radicale", pinnedRadicale],
  ["Debian's Radicale", debianRadicale],
] as const)("%s takes every odd entry, and finds each event at the times of its key", async ([, program]) => {
  const radicale = { command: await program() };
  await using project = await Project.create({ ...ALL_OFF, ...ONLY_MINE, radicale }, { generated: false });
  for (const [name, text] of Object.entries(ODD_ENTRY_FILES)) await project.write(`data/${name}`, text);
  const { warnings } = await project.must("recreate");
  expect(warnings.filter((warning) => warning.includes("Radicale"))).toEqual([]);
  expect((await project.must("verify", "--deep")).changes).toEqual([]);

  const account = await project.open();
  // Radicale reads a skipped hour with the offset after it, against RFC 5545.
  const events = account.manifest.ofKind("event").filter(({ id }) => !id.includes("skipped-hour"));
  expect(events.length).toBeGreaterThan(30);
  for (const { id, path } of events) {
    const { occurrences, floating } = account.manifest.expect(id, "event");
    for (const { start } of occurrences) {
      const time = Date.parse(floating ? `${start}Z` : start);
      const found = await eventsBetween(
        clientsOf(account).radicale,
        `${dirname(path)}/`,
        time,
        time + 60_000,
      );
      expect.soft(found, `${id} at ${start}`).toHaveLength(1);
    }
  }
});

test("whole exports are seeded, with Joplin's clipped pages, to-dos and attachments", async () => {
  await using project = await Project.create({ ...ONLY_MINE, ocis: SANDBOX_OCIS }, { generated: false });
  const files = { ...TAKEOUT, ...MAIL_FOLDERS, "notes/all.jex": await tarOf(RAW) };
  for (const [name, content] of Object.entries(files)) await project.write(`data/${name}`, content);
  expect((await project.must("recreate")).warnings).toEqual([]);
  expect((await project.must("verify", "--deep")).changes).toEqual([]);

  const account = await project.open();
  const { joplin } = clientsOf(account);
  const [todo, page] = ["a", "b"].map((id) => account.manifest.get(`notes/all.jex/${joplinId(id)}`, "note"));
  const fieldsOf = async ({ uid }: { uid: string }) =>
    (await joplin.must("GET", `notes/${uid}?fields=markup_language,is_todo,todo_due`)).json;
  expect(await fieldsOf(page!)).toMatchObject({ markup_language: 2, is_todo: 0 });
  expect(await fieldsOf(todo!)).toMatchObject({ markup_language: 1, todo_due: Date.UTC(2026, 11, 15) });
  const [{ id }] = (await joplin.must("GET", `notes/${todo!.uid}/resources`)).json.items;
  expect((await joplin.must("GET", `resources/${id}/file`)).body).toEqual(PICTURE);

  await joplin.must("PUT", `notes/${page!.uid}`, { markup_language: 1 });
  expect(changesOf(await project.must("reset"))).toEqual([`update ${page!.path}`]);
});

test("an mbox of 500 MB with 20,000 mails is generated in under 500 MB of memory", async () => {
  await using project = await Project.create({ ...ALL_OFF, ...ONLY_MINE }, { generated: false });
  const body = "Grüße – eine Zeile wie jede andere in einer langen Nachricht.\n".repeat(390);
  function* mails() {
    for (let index = 0; index < 20_000; index++) yield mboxOf(mailOf(`Nachricht ${index}`, "", body));
  }
  await project.write("data/mail/all.mbox", "");
  await writeFile(project.path("data/mail/all.mbox"), mails());
  expect((await stat(project.path("data/mail/all.mbox"))).size).toBeGreaterThan(500e6);

  const script = `const { openAccount } = await import(${JSON.stringify(`${CHECKOUT}/dist/index.js`)});
    const account = await openAccount();
    await account.generate();
    console.log(JSON.stringify([account.manifest.size, process.resourceUsage().maxRSS]));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: project.path("."),
  });
  const [items, peakKiB] = JSON.parse(stdout);
  expect(items).toBe(20_000);
  expect(peakKiB * 1024).toBeLessThan(500e6);
});

test.for(["Europe/Vienna", "W. Europe Standard Time"])(
  "a wrong definition of %s in a user's export shifts no neighbour's event",
  async (name) => {
    const at = (uid: string) =>
      eventOf(uid, "DTSTAMP:20260101T000000Z", `DTSTART;TZID=${name}:20260701T120000`, "DURATION:PT30M");
    const wrong = calendarOf(...shortZone(name, "+0500", "+0600"), ...at("wrong"));

    async function annaIsRight(
      seed: (server: Awaited<ReturnType<typeof startRadicale>>) => Promise<unknown>,
    ) {
      await using server = await startRadicale({ program: await debianRadicale() });
      const anna = server.as("anna");
      await anna.must("MKCALENDAR", "private/");
      await seed(server);
      await anna.must("PUT", "private/right.ics", calendarOf(...shortZone(name), ...at("right")));
      const query = `<calendar-query xmlns="urn:ietf:params:xml:ns:caldav"><prop xmlns="DAV:"><getetag/></prop><filter>
      <comp-filter name="VCALENDAR"><comp-filter name="VEVENT"><time-range start="20260701T100000Z" end="20260701T103000Z"/>
      </comp-filter></comp-filter></filter></calendar-query>`;
      return (await anna.must("REPORT", "private/", query, { depth: "1" })).text.includes("right.ics");
    }

    // Sent as it is, the export does the harm.
    expect(await annaIsRight((server) => server.as("anna").must("PUT", "private/wrong.ics", wrong))).toBe(
      false,
    );
    expect(
      await annaIsRight(async (server) => {
        await using project = await Project.create({ ...ALL_OFF, radicale: server.config, include: "data" });
        await project.write("data/calendar/wrong.ics", wrong);
        expect(changesOf(await project.must("recreate"))).toContain("create calendar-test/wrong.ics");
      }),
    ).toBe(true);
  },
);

test("an edit that only changes the case of a parameter reaches the server", async () => {
  await using project = await Project.create({ ...ALL_OFF, radicale: {}, include: "data" });
  const invite = (name: string) =>
    project.write(
      "data/calendar/work.ics",
      calendarOf(...eventOf("work", "DTSTART:20261208T090000Z", `ATTENDEE;CN=${name}:mailto:a@example.org`)),
    );
  await invite("anna");
  await project.must("recreate");
  await invite("Anna");
  expect(changesOf(await project.must("reset"), "radicale")).toEqual(["update calendar-test/work.ics"]);
  const { text } = await clientsOf(await project.open()).radicale.must("GET", "calendar-test/work.ics");
  expect(text).toContain("CN=Anna");
});
