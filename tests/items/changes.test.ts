// What a test sees of its client's writes.
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { card, event, uploadResource } from "../support/clients.js";
import { accountForEachTest, brief, unfolded } from "./support.js";

const world = accountForEachTest();
const pathOf = (id: string) => world.account.manifest.get(id).path;
const inMaildir = (path: string) => join(world.account.connection.mail.root, path);
const briefly = async () => brief(await world.account.changes());

async function rewrite(path: string, change: (text: string) => string): Promise<void> {
  const { radicale } = world.clients;
  const before = unfolded((await radicale.must("GET", path)).text);
  expect(change(before)).not.toBe(before);
  await radicale.must("PUT", path, change(before));
}

test("stored gives every seeded item with what the manifest expects, and with its bytes and ETag", async () => {
  const { account, clients } = world;
  for (const kind of ["event", "task", "contact", "file", "note", "mail"] as const) {
    const stored = new Map((await account.stored(kind)).map((item) => [item.id, item]));
    expect(stored.size).toBe(account.manifest.ofKind(kind).length);
    for (const { id, path, sha256, expect: key } of account.manifest.ofKind(kind)) {
      const isRewritten = ["event", "task", "contact"].includes(kind);
      // Its key leaves out the line that readers decode differently.
      const hasAllText = id !== "unknown-charset-mail";
      expect(stored.get(id), id).toMatchObject({
        path,
        url: account.urlOf(id),
        ...(!isRewritten && { sha256 }),
        expect: hasAllText ? key : { ...key, text: [expect.stringContaining("Zeichensalatstar")] },
      });
    }
  }
  const { body, headers } = await clients.radicale.must("GET", pathOf("timed-event"));
  expect(await account.read("timed-event")).toMatchObject({ bytes: body, etag: headers.etag });
});

describe("an event or a card", () => {
  test.each<[string, RegExp, string, string]>([
    ["timed-event", /BEGIN:VALARM[^]*END:VALARM\r\n/, "", "alarmMinutesBefore"],
    ["timed-event", /ACTION:DISPLAY/, "ACTION:AUDIO", "VALARM"],
    ["timed-event", /SUMMARY:.*/, "SUMMARY:New\r\nSEQUENCE:4", "summary"],
    ["timed-event", /DTSTAMP:\d+/, "DTSTAMP:20270101", "DTSTAMP"],
    ["timed-event", /DTEND.*\r\n([^]*)LOCATION.*/, "DURATION:PT45M\r\n$1CLASS:PRIVATE", "CLASS, location"],
    ["timed-event", /;TZID=Europe\/Berlin:(\d+)T(\d+)/g, ":$1T$2", "floating, occurrences, timeZone"],
    ["timed-event", /STATUS.*\r\n/, "", "STATUS"],
    ["weekly-event", /EXDATE.*\r\n/, "", "occurrences"],
    ["weekly-event", /(RECURRENCE-ID[^]*SUMMARY:).*/, "$1Other", "SUMMARY@20261223T193000"],
    ["yearly-event", /RRULE.*/, "$&\r\nEXDATE;VALUE=DATE:20401217", "EXDATE"],
    ["pending-invitation", /NEEDS-ACTION;RSVP=TRUE/, "ACCEPTED", "attendees"],
    ["open-task", /NEEDS-ACTION/, "CANCELLED", "status"],
    ["max-mustermann", /TEL;TYPE=CELL/, "TEL", "typedPhones"],
    ["max-mustermann", /EMAIL;TYPE=WORK/, "EMAIL", "EMAIL"],
    ["max-mustermann", /NOTE:/, "NICKNAME:Maxi\r\n$&", "NICKNAME"],
  ])("%s with %s as %j has changed in %s", async (id, pattern, replacement, fields) => {
    const { path, kind } = world.account.manifest.get(id);
    await rewrite(path, (text) => text.replace(pattern, replacement));
    expect(await briefly()).toEqual([`updated ${kind} ${path}: ${fields}`]);
  });

  test("has each field before and after, also where the test has added it", async () => {
    const { account } = world;
    const dentist = await account.add.event({ summary: "Dentist", alarmMinutesBefore: 10 });
    await account.change(dentist, { location: "Room 2" });
    await rewrite(dentist.path, (text) =>
      text.replace(/BEGIN:VALARM[^]*END:VALARM\r\n/, "").replace("Dentist", "Doctor"),
    );
    const fields = {
      summary: { before: "Dentist", after: "Doctor" },
      alarmMinutesBefore: { before: 10, after: null },
    };
    const change = { action: "updated", kind: "event", id: dentist.id, path: dentist.path, fields };
    expect(await account.changes()).toEqual([change]);
    expect((await world.project.run("changes", "--json")).json).toEqual({ format: 1, changes: [change] });
    expect((await world.project.run("changes")).stdout.split("\n")).toEqual([
      `updated event ${dentist.path} (${dentist.id})`,
      '  - summary: "Dentist"',
      '  + summary: "Doctor"',
      "  - alarmMinutesBefore: 10",
      "",
    ]);
  });

  test("shows a lost detail beside a wanted change", async () => {
    const { path } = await world.account.add.contact({ prefix: "Dr.", givenName: "A", familyName: "B" });
    await rewrite(path, (text) => text.replace("N:B;A;;Dr.;", "N:C;A;;;"));
    expect(await briefly()).toEqual([`updated contact ${path}: N, familyName`]);
  });

  test("is created, deleted or moved, and a collection counts only when it is empty", async () => {
    const { radicale } = world.clients;
    for (const name of ["full", "empty"]) await radicale.must("MKCALENDAR", `${name}/`);
    await radicale.move(pathOf("open-task"), "full/task.ics");
    await radicale.must("PUT", "full/new.ics", event("new"));
    await radicale.must("PUT", "contacts-test/new.vcf", card("new"));
    await radicale.must("DELETE", pathOf("utc-event"));
    const changes = await world.account.changes();
    expect(brief(changes)).toEqual([
      `deleted event ${pathOf("utc-event")}`,
      "created contact contacts-test/new.vcf",
      "created calendar empty",
      "created event full/new.ics",
      `moved task ${pathOf("open-task")} > full/task.ics`,
    ]);
    expect(changes[0]!.fields.status).toEqual({ before: "TENTATIVE", after: null });
    expect(changes[1]!.fields.fullName).toEqual({ before: null, after: "Erika Beispiel" });
    expect((await world.account.read(changes[3] as never)).uid).toBe("new");
  });

  test("that a client has put back as it was seeded, after the test removed it, is created", async () => {
    const { text } = await world.clients.radicale.must("GET", pathOf("utc-event"));
    await world.account.remove("utc-event");
    await world.clients.radicale.must("PUT", pathOf("utc-event"), text);
    expect(await briefly()).toEqual([`created event ${pathOf("utc-event")}`]);
  });

  test("that cannot be parsed is given as bytes, with the reason", async () => {
    const path = "calendar-test/journal.ics";
    await world.clients.radicale.must("PUT", path, event("journal").replaceAll("VEVENT", "VJOURNAL"));
    const item = await world.account.read({ kind: "event", path });
    expect([item.problem, item.expect, item.bytes.includes("VJOURNAL")]).toEqual([
      "It holds no event or task.",
      undefined,
      true,
    ]);
    expect(await world.account.changes()).toMatchObject([
      { path, fields: { problem: { after: item.problem } } },
    ]);
  });
});

describe("a file", () => {
  test("in a new folder is an entry, and the folder is one only when it is empty", async () => {
    const { ocis } = world.clients;
    for (const folder of ["new", "new/empty", "new/empty/leaf", "other"]) await ocis.must("MKCOL", folder);
    await ocis.must("PUT", "other/a.txt", "a");
    await ocis.must("PUT", "other/b.bin", Buffer.alloc(2e6));
    const changes = await world.account.changes();
    expect(brief(changes)).toEqual([
      "created folder new/empty/leaf",
      "created file other/a.txt",
      "created file other/b.bin",
    ]);
    expect(changes.slice(1).map(({ fields }) => fields)).toMatchObject([
      { text: { after: "a" } },
      { size: { after: 2e6 } },
    ]);
  });

  test("is moved with its folder, and each in a deleted folder is deleted", async () => {
    const { account, clients } = world;
    const within = (folder: string) =>
      account.manifest.ofKind("file").filter(({ path }) => path.startsWith(folder));
    await clients.ocis.move("testdata/text", "moved");
    await clients.ocis.must("DELETE", "testdata/archives");
    expect((await briefly()).sort()).toEqual(
      [
        ...within("testdata/text/").map(
          ({ path }) => `moved file ${path} > ${path.replace("testdata/text", "moved")}`,
        ),
        ...within("testdata/archives/").map(({ path }) => `deleted file ${path}`),
      ].sort(),
    );
  });

  test("is updated also where its size, time and ETag stay, and where only its time moves", async () => {
    const { account, clients } = world;
    const added = await account.add.file("a.txt", { content: "abc", modified: new Date(1e12) });
    await clients.ocis.must("PUT", added.path, "xyz", { "x-oc-mtime": "1000000000" });
    await clients.ocis.must(
      "PUT",
      pathOf("text-pdf"),
      await account.manifest.read(account.manifest.get("text-pdf")),
    );
    expect(await briefly()).toEqual([
      "updated file a.txt: text",
      `updated file ${pathOf("text-pdf")}: modified`,
    ]);
    expect((await account.read(added)).expect).toEqual({ type: "text", text: "xyz" });
  });

  test("that the test has added is followed through a move and an edit", async () => {
    await world.account.add.file("up/a.txt", "abc");
    await world.clients.ocis.move("up/a.txt", "b.txt");
    await world.clients.ocis.must("PUT", "b.txt", "changed");
    expect(await briefly()).toEqual(["moved file up/a.txt > b.txt: text"]);
  });
});

test("a note is retitled, tagged, moved, trashed and created, and its attachment is replaced", async () => {
  const { account } = world;
  const { joplin } = world.clients;
  const notes = account.manifest.ofKind("note");
  const holder = notes.find(({ attachments }) => attachments.length > 0)!;
  const [retitled, tagged, moved, trashed] = notes.filter(({ attachments }) => attachments.length === 0);
  const notebook = (await joplin.must("POST", "folders", { title: "New" })).json.id;
  const tag = (await joplin.must("POST", "tags", { title: "new" })).json.id;
  await joplin.must("POST", "folders", { title: "Empty" });
  await joplin.must("PUT", `notes/${retitled!.uid}`, { title: "Other" });
  await joplin.must("POST", `tags/${tag}/notes`, { id: tagged!.uid });
  await joplin.must("PUT", `notes/${moved!.uid}`, { parent_id: notebook });
  await joplin.must("DELETE", `notes/${trashed!.uid}`);
  await joplin.must("POST", "notes", { title: "Fresh", parent_id: notebook });
  const expected = [
    "created notebook Empty",
    `updated note ${retitled!.path}: title`,
    `updated note ${tagged!.path}: tags`,
    `moved note ${moved!.path} > New/${moved!.title}`,
    `deleted note ${trashed!.path}`,
    "created note New/Fresh",
  ];
  expect((await briefly()).sort()).toEqual(expected.sort());
  expect((await account.read(trashed!)).expect).toMatchObject({ unlisted: true });

  await uploadResource(joplin, holder.attachments[0]!.uid, "replaced", "PUT");
  expect((await briefly()).sort()).toEqual([...expected, `updated note ${holder.path}: attachments`].sort());
});

test("a mail loses a flag, is read, is moved, is deleted, and is written broken", async () => {
  const { account } = world;
  const arrived = await account.add.mail();
  const move = async (from: string, to: string) => {
    await mkdir(dirname(inMaildir(to)), { recursive: true });
    await rename(inMaildir(from), inMaildir(to));
  };
  await move(pathOf("invoice-mail"), pathOf("invoice-mail").replace("2,FRS", "2,RS"));
  await move(arrived.path, `${arrived.path.replace("/new/", "/cur/")}:2,S`);
  await move(pathOf("reply-mail"), "mcp-test-mail/Old/cur/1.renamed:2,S");
  await rm(inMaildir(pathOf("welcome-mail")));
  await writeFile(inMaildir("mcp-test-mail/INBOX/new/2.broken"), Buffer.from([0, 1]));
  const changes = await account.changes();
  expect(brief(changes).sort()).toEqual([
    "created mail mcp-test-mail/INBOX/new/2.broken",
    `deleted mail ${pathOf("welcome-mail")}`,
    `moved mail ${pathOf("reply-mail")} > mcp-test-mail/Old/cur/1.renamed:2,S`,
    `updated mail ${pathOf("invoice-mail")}: flags`,
    `updated mail ${arrived.path}: flags`,
  ]);
  expect(changes.find(({ id }) => id === "invoice-mail")!.fields).toEqual({
    flags: { before: ["flagged", "replied", "seen"], after: ["replied", "seen"] },
  });
  expect(await account.read(arrived)).toMatchObject({ id: arrived.id, expect: { flags: ["seen"] } });
  const broken = (await account.stored("mail")).find(({ problem }) => problem);
  expect(broken).toMatchObject({
    bytes: Buffer.from([0, 1]),
    problem: expect.stringContaining("is no message"),
  });
});

describe("fetch", () => {
  test("logs in, encodes the path, and counts as a client", async () => {
    const { account } = world;
    const path = "a b#1?%ü.txt";
    expect((await account.fetch("ocis", path, { method: "PUT", body: "x" })).status).toBe(201);
    // This waits for the upload, for which the real server answers 425 at first.
    expect(await briefly()).toEqual([`created file ${path}`]);
    expect(await (await account.fetch("ocis", account.urlOf({ kind: "file", path }))).text()).toBe("x");
    expect((await (await account.fetch("ocis", "/graph/v1.0/me")).json()).onPremisesSamAccountName).toBe(
      "mcptest",
    );
    expect((await account.fetch("radicale", "calendar-test/", { method: "PROPFIND" })).status).toBe(207);
    expect((await account.fetch("radicale", "calendar-test/none.ics")).status).toBe(404);
    const { title } = account.manifest.get("plain-note", "note");
    const note = await account.fetch("joplin", `${account.urlOf("plain-note")}?fields=title`);
    expect(await note.json()).toMatchObject({ title });
    expect(await briefly()).toEqual([`created file ${path}`]);
  });

  test.each([
    ["radicale", "../anna/", "refused"],
    ["radicale", "a/../../anna/", "refused"],
    ["ocis", "http://127.0.0.1:1/", "refused"],
    ["ocis", "//127.0.0.1:1/", "refused"],
    ["mail", "", "usage"],
    ["dav", "", "usage"],
  ])("of %s does not send %j", async (backend, path, code) => {
    await expect(world.account.fetch(backend as "ocis", path)).rejects.toMatchObject({ code });
  });
});
