import ICAL from "ical.js";
import { describe, expect, test } from "vitest";
import { CALENDAR, calendarOf, CONTACTS, crlf, eventOf, MAIL, NOTE, SAMPLE } from "./exports.js";
import { generated } from "./support.js";

describe("an include folder", () => {
  test("gives files and mail byte for byte, and a note in its notebook", async () => {
    const { items, containers, warnings } = await generated({
      ...SAMPLE,
      "files/leer/.gitkeep": "",
      "calendar/leer/.gitkeep": "",
      "mail/.DS_Store": "x",
    });
    const item = (id: string) => items.find((one) => one.id === id);
    expect(warnings).toEqual([]);
    expect(item("files/Belege/100% #1 (ä).bin")).toMatchObject({
      path: "Belege/100% #1 (ä).bin",
      bytes: Buffer.from([0, 255, 13, 10, 26]),
    });
    expect(item("files/liste.txt")?.expect).toEqual({ type: "text", text: "Mehl\r\n" });
    expect(item("mail/privat/INBOX/Grüße.EML")).toMatchObject({
      path: expect.stringMatching(/^privat\/INBOX\/cur\/1772528400\.\w+\.mcptest:2,S$/),
      bytes: MAIL,
      expect: {
        subject: "Grüße",
        from: { name: "Jürgen" },
        date: "2026-03-03T09:00:00Z",
        text: ["Schöne Grüße vom Hof"],
      },
    });
    expect(item("notes/Rezepte/Backen/brot.md")).toMatchObject({
      title: "Brot / Teig",
      created: "2025-05-01T10:00:00Z",
      tags: [{ title: "küche" }],
      expect: { body: NOTE },
    });
    expect(
      containers
        .filter(({ preset }) => preset === "include")
        .map(({ kind, path }) => `${kind} ${path}`)
        .sort(),
    ).toEqual([
      "calendar leer",
      "folder Belege",
      "folder leer",
      "mailbox privat/INBOX",
      "notebook Rezepte",
      "notebook Rezepte/Backen",
    ]);
  });

  test("splits a calendar export by UID, and keeps a series with its moved date", async () => {
    const { items } = await generated({ "calendar/a.ics": CALENDAR });
    expect(items.map(({ kind, expect }) => `${kind} ${"summary" in expect && expect.summary}`)).toEqual([
      "event Chorprobe",
      "event Ohne Kennung",
      "event Seltsame Kennung",
      "task Steuer",
    ]);
    for (const { path, bytes } of items) {
      expect(path).toMatch(/^calendar-test\/[\w.@-]+\.ics$/);
      expect(bytes.toString()).toMatch(/\r\nUID:.*\r\n(.*\r\n)*DTSTAMP:/);
      expect(bytes.toString()).not.toContain("METHOD");
    }
    expect(items[0]?.expect).toMatchObject({
      description: "Noten, Bleistift und Tee für alle",
      timeZone: "Europe/Vienna",
      endless: false,
      occurrences: [
        { start: "2026-10-15T17:00:00Z", end: "2026-10-15T19:00:00Z" },
        { start: "2026-10-22T17:00:00Z", end: "2026-10-22T19:00:00Z" },
        { start: "2026-10-30T17:00:00Z", end: "2026-10-30T18:00:00Z" },
        { start: "2026-11-12T18:00:00Z", end: "2026-11-12T20:00:00Z" },
      ],
    });
    expect(items[1]?.expect).toMatchObject({
      allDay: true,
      occurrences: [{ start: "2026-12-24", end: "2026-12-25" }],
    });
  });

  test("makes a phone's export into cards that a server takes whole", async () => {
    const { items } = await generated({ "contacts/a.vcf": CONTACTS });
    expect(items.map(({ expect }) => expect)).toMatchObject([
      { fullName: "Jürgen Größe", phones: ["+49 30 23125001"], note: "Hof, hinten links" },
      { fullName: "Bäckerei Korn, Söhne", organization: "Bäckerei Korn, Söhne", phones: ["+49 30 23125002"] },
      { fullName: "Ida Lind", birthday: "1984-02-29", emails: ["ida@example.org"] },
    ]);
    const card = ICAL.Component.fromString(items[0]!.bytes.toString());
    expect(card.getFirstPropertyValue("version")).toBe("3.0");
    expect(card.getFirstProperty("tel")?.getParameter("type")).toEqual(["CELL", "PREF"]);
    expect(card.getFirstPropertyValue("note")).toBe("Hof, hinten links");
  });

  test("makes a type of the label that Android encodes", async () => {
    const phone = "TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=42=C3=BC=72=6F=3A):+4930123";
    const { items } = await generated({
      "contacts/a.vcf": crlf("BEGIN:VCARD", "VERSION:2.1", "FN:A", phone, "END:VCARD"),
    });
    expect(items[0]?.bytes.toString()).toContain("\r\nTEL;TYPE=Büro:+4930123\r\n");
  });

  const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
  test.for<[string, (text: string) => string | Buffer]>([
    ["a byte order mark", (text) => `\uFEFF${text}`],
    ["LF", (text) => text.replaceAll("\r\n", "\n")],
    ["CRLF", (text) => text.replace(/\r?\n/g, "\r\n")],
    ["CR", (text) => text.replace(/\r?\n/g, "\r")],
    ["UTF-16", utf16],
    ["UTF-16, big end first", (text) => utf16(text).swap16()],
  ])("reads the same with %s", async ([, save]) => {
    const clean = { "calendar/a.ics": CALENDAR, "contacts/a.vcf": CONTACTS, "notes/N/a.md": NOTE };
    const saved = Object.fromEntries(Object.entries(clean).map(([name, text]) => [name, save(text)]));
    const [wanted, found] = await Promise.all([generated(clean), generated(saved)]);
    expect(wanted.items).toHaveLength(8);
    expect(found).toEqual(wanted);
  });

  test("takes no blank at the end of a line for part of a UID, a rule or a soft line break", async () => {
    const clean = { "calendar/a.ics": CALENDAR, "contacts/a.vcf": CONTACTS };
    const pad = (text: string) => text.replace(/^((UID|RRULE|TZ|DT|N;|END).*)\r/gm, "$1 \r");
    const padded = { "calendar/a.ics": pad(CALENDAR), "contacts/a.vcf": pad(CONTACTS) };
    expect(await generated(padded)).toEqual(await generated(clean));
  });

  test("reads a fold inside a character, a labelled charset, and files that were joined", async () => {
    const card = (...lines: string[]) =>
      Buffer.from(crlf("BEGIN:VCARD", "VERSION:2.1", ...lines, "END:VCARD"), "latin1");
    const bom = Buffer.from("\uFEFF");
    const joined = Buffer.concat([
      card("FN:J\xc3", " \xbcrgen"),
      bom,
      card("FN;CHARSET=Windows-1252:J\xf6rg \x80"),
      card("FN:Zwilling"),
      card("FN:Zwilling"),
    ]);
    const { items } = await generated({ "contacts/verein/a.vcf": joined });
    expect(items.map(({ expect }) => expect.type === "contact" && expect.fullName)).toEqual([
      "Jürgen",
      "Jörg €",
      "Zwilling",
      "Zwilling",
    ]);
    expect(items[0]?.path).toMatch(/^verein\//);
  });

  test("takes the latest version of an entry, a backslash, a large photo and a long name, and no tool's folder", async () => {
    const version = (sequence: number) =>
      eventOf("a", "DTSTART:20260101T100000Z", `SEQUENCE:${sequence}`, `SUMMARY:Fassung ${sequence}`);
    const photo = `PHOTO;ENCODING=BASE64;JPEG:${"\r\n AAAA".repeat(500_000)}`;
    const { items, warnings } = await generated({
      "calendar/a.ics": calendarOf(...version(0), ...version(2), ...version(1)),
      "contacts/a.vcf": crlf(
        "BEGIN:VCARD",
        "VERSION:2.1",
        "FN:A",
        "NOTE;QUOTED-PRINTABLE:C:\\new=0D=0AD:",
        photo,
        "END:VCARD",
      ),
      [`mail/a/INBOX/${"x".repeat(251)}.eml`]: MAIL,
      "Notes/.trash/gone.md": "x",
    });
    expect(items.map(({ expect }) => expect)).toMatchObject([
      { summary: "Fassung 2" },
      { note: "C:\\new\nD:" },
      { subject: "Grüße" },
    ]);
    expect(items[1]?.size).toBeGreaterThan(2_000_000);
    expect(warnings).toEqual([expect.stringContaining("older version")]);
  });

  test("warns of what it leaves out", async () => {
    const { warnings, items } = await generated({
      "calendars/a.ics": CALENDAR,
      "mail/a/INBOX/b.msg": "x",
      "calendar/j.ics": calendarOf("BEGIN:VJOURNAL", "END:VJOURNAL"),
    });
    expect(items).toEqual([]);
    expect(warnings.join()).toMatch(
      /j.ics has a VJOURNAL[^]*left out[^]*calendars\/a.ics\n {2}mail\/a\/INBOX\/b.msg/,
    );
  });
});
