import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calendarOf, eventOf, MAIL, NOTE, SAMPLE, shortZone } from "../own-data/exports.js";
import { searchNotes } from "../support/clients.js";
import { ALL_OFF, changesOf, Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";
import { startRadicale } from "../support/servers.js";
import { debianRadicale } from "../support/tools.js";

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
