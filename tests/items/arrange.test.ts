// What a test writes by itself, as clients that share no code with it find it.
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import PostalMime from "postal-mime";
import { describe, expect, test } from "vitest";
import { pdf } from "../../dist/generators/standalone/index.js";
import { searchNotes } from "../support/clients.js";
import { changesOf } from "../support/project.js";
import { checksum, readAccount, readTree } from "../support/read-back.js";
import { accountForEachTest, brief, unfolded } from "./support.js";

const TEXT = 'Grüße 🌻 a,b;c\\d "e" <f> & g';
const world = accountForEachTest();
const syncFrom = (token: string, collection = "calendar-test") =>
  world.clients.radicale.send(
    "REPORT",
    `${collection}/`,
    `<sync-collection xmlns="DAV:"><sync-token>${token}</sync-token><prop><getetag/></prop></sync-collection>`,
  );
const tokenIn = ({ text }: { text: string }) => /sync-token>([^<]+)</.exec(text)![1]!;

describe("add", () => {
  test("needs no field, is no change, reads back the same, and is gone after a reset", async () => {
    const { account, project } = world;
    const [seeded, output] = [
      await readAccount(account, { versions: false }),
      await readTree(project.path("output")),
    ];
    const { event, task, contact, file, note, mail } = account.add;
    const added = await Promise.all([event(), task(), contact(), file(), note(), mail()]);
    expect(added.map(({ kind }) => kind)).toEqual(["event", "task", "contact", "file", "note", "mail"]);
    expect(added[0].expect.occurrences).toEqual([
      { start: "2026-12-07T09:00:00Z", end: "2026-12-07T10:00:00Z" },
    ]);
    for (const item of added) {
      const { id, path, url, etag, expect: key } = item;
      expect(await account.read(item), id).toMatchObject({ id, path, url, etag });
      expect((await account.read(id)).expect, id).toEqual(key);
    }
    expect(await account.changes()).toEqual([]);
    expect(await readTree(project.path("output"))).toEqual(output);
    await world.begin();
    expect(await readAccount(account, { versions: false })).toEqual(seeded);
  });

  test("an event has the times, zone, answers and ETag that Radicale shows", async () => {
    const item = await world.account.add.event({
      summary: TEXT,
      start: new Date("2027-03-01T08:00:00Z"),
      minutes: 30,
      zone: "Asia/Kolkata",
      collection: "work",
      attendees: ["ada@firm.de", { name: "Bo", address: "bo@example.org", status: "DECLINED" }],
    });
    const { text, headers } = await world.clients.radicale.at(item.url).must("GET", "");
    expect([item.etag, item.path.split("/")[0]]).toEqual([headers.etag, "work"]);
    expect(unfolded(text)).toMatch(
      /DTEND;TZID=Asia\/Kolkata:20270301T140000[^]*mailto:ada@firm.de.invalid|mailto:ada@firm.de.invalid[^]*DTEND;TZID=Asia\/Kolkata:20270301T140000/,
    );
    expect(item.expect).toMatchObject({
      summary: TEXT,
      timeZone: "Asia/Kolkata",
      occurrences: [{ start: "2027-03-01T08:00:00Z", end: "2027-03-01T08:30:00Z" }],
      attendees: [{ status: "ACCEPTED" }, { name: "Bo", status: "DECLINED" }],
    });
    expect([...(await world.clients.radicale.list("", "<displayname/>"))].join()).toContain(">work<");
  });

  test("a file is a text, bytes, a size or a generated document, in folders that are made", async () => {
    const { add } = world.account;
    const document = await pdf("Hello");
    const files = [
      await add.file("up/a b#1?%.txt", TEXT),
      await add.file("up/deep/er/b.bin", Buffer.from([0, 255])),
      await add.file("up/big.bin", { size: 5_000_001 }),
      await add.file("up/c.pdf", document),
      await add.file("up/old.txt", { content: "", modified: "2020-01-02T03:04:05+01:00" }),
    ];
    expect(files.map((file) => file.expect)).toEqual([
      { type: "text", text: TEXT },
      { type: "binary", size: 2 },
      { type: "binary", size: 5_000_001 },
      document.expect,
      { type: "text", text: "" },
    ]);
    for (const { url, sha256, etag, modified } of files) {
      const { body, headers } = await world.clients.ocis.at(url).must("GET", "");
      expect([checksum(body), headers.etag, Date.parse(headers["last-modified"]!)]).toEqual([
        sha256,
        etag,
        Date.parse(modified),
      ]);
    }
    expect(files[4]!.modified).toBe("2020-01-02T02:04:05Z");
    expect((await world.account.read(files[3]!)).expect).toEqual(document.expect);
    expect(await world.account.changes()).toEqual([]);
  });

  test("notes made at once share a new notebook and tag, and can be searched at once", async () => {
    const { joplin } = world.clients;
    const fields = {
      body: `Quokkaoffer ![x](http://127.0.0.1:1/x.png) ${TEXT}`,
      notebook: "New/Inner",
      tags: ["Fresh"],
    };
    const notes = await Promise.all([
      world.account.add.note({ ...fields, todo: { due: "2027-01-01T10:00" } }),
      world.account.add.note({ ...fields, attachments: [{ name: "a.txt", content: "attached" }] }),
    ]);
    const uids = notes.map(({ uid }) => uid).sort();
    expect(await searchNotes(joplin, "Quokkaoffer")).toEqual(uids);
    expect(await searchNotes(joplin, "tag:fresh notebook:Inner")).toEqual(uids);
    expect((await joplin.must("GET", "search?query=Inner&type=folder")).json.items).toHaveLength(1);
    expect((await joplin.must("GET", `notes/${notes[0].uid}?fields=body,todo_due`)).json).toMatchObject({
      body: fields.body,
      todo_due: Date.parse("2027-01-01T09:00:00Z"),
    });
    const [{ id }] = (await joplin.must("GET", `notes/${notes[1].uid}/resources`)).json.items;
    expect((await joplin.must("GET", `resources/${id}/file`)).text).toBe("attached");
    expect(await world.account.changes()).toEqual([]);
  });

  test("a mail arrives unseen in new/, addressed to the account", async () => {
    const { account } = world;
    const attachments = [{ name: "ü.bin", content: Buffer.from([0, 200]) }];
    const mail = await account.add.mail({ subject: TEXT, text: "One\n\nTwo", attachments });
    expect(mail.path).toMatch(/^mcp-test-mail\/INBOX\/new\/[^:]+$/);
    expect(mail.expect).toMatchObject({ subject: TEXT, text: ["One", "Two"], flags: [] });
    const parsed = await PostalMime.parse(await readFile(fileURLToPath(mail.url)));
    expect([parsed.subject, parsed.to?.[0]?.address]).toEqual([TEXT, account.connection.email]);
    expect([...new Uint8Array(parsed.attachments[0]!.content as ArrayBuffer)]).toEqual([0, 200]);

    const filed = await account.add.mail({
      mailbox: "Archive",
      flags: ["seen", "flagged"],
      date: new Date(1e12),
    });
    expect(filed.path).toMatch(/^mcp-test-mail\/Archive\/cur\/.*:2,FS$/);
    expect((await stat(fileURLToPath(filed.url))).mtimeMs).toBe(1e12);
    expect(await readdir(join(account.connection.mail.root, "mcp-test-mail/Archive"))).toEqual([
      "cur",
      "new",
      "tmp",
    ]);
    expect(await account.changes()).toEqual([]);
  });

  test.each([
    [
      "event",
      [{ title: "x" }],
      "`add.event()` has a wrong `title`: there is no such field. Write one of about, collection,",
    ],
    ["event", [{ start: "tomorrow" }], '`add.event()` has a wrong `start`: it is "tomorrow"'],
    ["event", [{ start: "2027-01-02", end: "2027-01-01" }], "wrong `end`"],
    ["event", [{ minutes: -5 }], "wrong `minutes`"],
    ["event", [{ zone: "Mars/Olympus" }], "wrong `zone`"],
    ["event", [{ source: ["BEGIN:VTIMEZONE"] }], "from fields alone"],
    ["event", [{ collection: "../anna" }], 'has the collection "../anna"'],
    ["event", [{ collection: "contacts-test" }], "is an address book, not a calendar"],
    ["event", ["Dentist"], 'needs an object with its fields, and was given "Dentist"'],
    ["task", [{ priority: 10 }], "wrong `priority`"],
    ["contact", [{ mail: "a@b" }], "wrong `mail`"],
    ["file", ["../out.txt"], "wrong `path`"],
    ["file", ["a.txt", { contents: "x" }], "wrong `contents`"],
    ["file", ["a.txt", { size: 2 ** 40 }], "wrong `size`"],
    ["file", ["a.txt", Promise.resolve()], "lacks its `await`"],
    ["note", [{ notebook: "" }], "wrong `notebook`"],
    ["note", [{ tags: "a" }], "wrong `tags`"],
    ["mail", [{ flags: ["read"] }], "wrong `flags`"],
    ["mail", [{ mailbox: "../../x" }], "wrong `mailbox`"],
    ["mail", [{ subject: "a\nBcc: b@example.org" }], "wrong `subject`"],
  ] as const)("%s with %j is an error, and writes nothing", async (kind, given, message) => {
    const add = world.account.add[kind] as (...given: unknown[]) => Promise<unknown>;
    await expect(add(...given)).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining(message),
    });
    expect(changesOf(await world.account.verify())).toEqual([]);
  });
});

describe("change and remove", () => {
  test("an event keeps its other lines, its length and its zone, and gets a new ETag", async () => {
    const { account, clients } = world;
    const { path } = account.manifest.get("timed-event");
    const original = await clients.radicale.must("GET", path);
    const own = original.text.replace("BEGIN:VALARM", "X-OWN;A=b:kept\r\n$&");
    const { headers } = await clients.radicale.must("PUT", path, own);
    const changed = await account.change("timed-event", { start: "2027-07-01T14:00", location: null });
    expect(changed.etag).not.toBe(headers.etag);
    expect((await clients.radicale.send("PUT", path, own, { "if-match": headers.etag! })).status).toBe(412);
    const { location, ...rest } = account.manifest.expect("timed-event", "event");
    const occurrences = [{ start: "2027-07-01T12:00:00Z", end: "2027-07-01T12:45:00Z" }];
    expect((await account.read("timed-event")).expect).toEqual({ ...rest, occurrences });
    expect(unfolded((await clients.radicale.must("GET", path)).text)).not.toContain(location!.slice(0, 9));
    expect(brief(await account.changes())).toEqual([`updated event ${path}: X-OWN`]);
  });

  test.each([
    ["weekly-event", { summary: TEXT, alarmMinutesBefore: 5 }, { summary: TEXT, alarmMinutesBefore: 5 }],
    [
      "multi-day-event",
      { start: "2027-05-01" },
      { occurrences: [{ start: "2027-05-01", end: "2027-05-04" }] },
    ],
    ["all-day-event", { start: "2027-05-01T09:00Z" }, { allDay: false, timeZone: "UTC" }],
    [
      "zoned-event",
      { zone: "Asia/Tokyo" },
      { timeZone: "Asia/Tokyo", occurrences: [{ start: "2026-12-15T00:00:00Z" }] },
    ],
    [
      "weekly-event",
      { start: "2027-01-01T10:00", repeat: null },
      { occurrences: [{ end: "2027-01-01T10:30:00Z" }] },
    ],
    ["utc-event", { collection: "other", status: "CANCELLED" }, { status: "CANCELLED", timeZone: "UTC" }],
    ["started-task", { completed: "2027-01-01T10:00Z" }, { status: "COMPLETED", percentComplete: 50 }],
    ["done-task", { completed: null, percentComplete: null }, { status: "NEEDS-ACTION" }],
    [
      "ayse-yildirim",
      { familyName: "Kaya", phone: "1" },
      { fullName: "Ayşe Kaya", phones: ["1"], birthday: "1992-02-29" },
    ],
    ["plain-text", "new", { text: "new" }],
    ["text-pdf", { path: "elsewhere/a.pdf" }, { type: "pdf" }],
    [
      "plain-note",
      { body: TEXT, tags: ["x"], notebook: "Other", todo: {} },
      { body: TEXT, todo: { done: false } },
    ],
    ["welcome-mail", { flags: ["flagged"] }, { flags: ["flagged"], subject: "Willkommen" }],
    ["welcome-mail", { mailbox: "Trash" }, { flags: ["seen"], folder: "Trash" }],
  ] as const)("%s with %j is no change, and can then be removed", async (id, fields, wanted) => {
    const { account } = world;
    const { kind, path } = account.manifest.get(id);
    const count = (await account.stored(kind)).length;
    const changed = await account.change(id, fields as never);
    const now = await account.read(id);
    expect(now).toMatchObject({ id, path: changed.path, etag: changed.etag, expect: wanted });
    expect(await account.stored(kind)).toHaveLength(count);
    expect(await account.changes()).toEqual([]);
    await account.remove(id);
    await expect(account.read(id)).rejects.toThrow(`The ${kind} ${path} is not in`);
    expect([(await account.stored(kind)).length, await account.changes()]).toEqual([count - 1, []]);
  });

  test("a file that is changed twice in a second gets a new ETag each time", async () => {
    const file = await world.account.add.file("a.txt", "1");
    const etags = [
      file.etag,
      (await world.account.change(file, "2")).etag,
      (await world.account.change(file, "3")).etag,
    ];
    expect(new Set(etags).size).toBe(3);
  });

  test("a note keeps what a client has given it, and that stays a change", async () => {
    const { account, clients } = world;
    const { uid, path } = account.manifest.get("plain-note", "note");
    await clients.joplin.must("PUT", `notes/${uid}`, { author: "Ada", body: "by the client" });
    await account.change("plain-note", { title: "Renamed" });
    expect((await clients.joplin.must("GET", `notes/${uid}?fields=author,title,body`)).json).toMatchObject({
      author: "Ada",
      title: "Renamed",
      body: "by the client",
    });
    expect(brief(await account.changes())).toEqual([
      `updated note ${path.replace(/[^/]+$/, "Renamed")}: author, body`,
    ]);
  });

  test.each([
    ["timed-event", { locaton: "x" }, "`change()` has a wrong `locaton`"],
    ["timed-event", { uid: "x" }, "`uid`: it cannot be changed"],
    ["timed-event", {}, "has no field to change"],
    ["weekly-event", { start: "2027-01-01T10:00" }, "`repeat` too, since the series has exceptions"],
    ["welcome-mail", { subject: "x" }, "Write one of flags, mailbox"],
    ["no-such-id", { summary: "x" }, 'no item "no-such-id"'],
  ])("%s with %j is an error", async (id, fields, message) => {
    await expect(world.account.change(id, fields as never)).rejects.toThrow(message);
    expect(changesOf(await world.account.verify())).toEqual([]);
  });
});

test.each(["calendar-test", "contacts-test"])(
  "expireSyncToken ends the tokens of %s, full or empty",
  async (name) => {
    for (const items of [undefined, []]) {
      await world.begin({ items });
      const token = tokenIn(await syncFrom("", name));
      expect((await syncFrom(token, name)).status).toBe(207);
      await world.account.expireSyncToken(name);
      expect(await syncFrom(token, name)).toMatchObject({
        status: 403,
        text: expect.stringContaining("valid-sync-token"),
      });
      expect((await syncFrom(tokenIn(await syncFrom("", name)), name)).status).toBe(207);
      expect(changesOf(await world.account.verify())).toEqual([]);
    }
  },
);

describe("a turn", () => {
  const ids = async () => {
    const kinds = ["event", "task", "contact", "file", "note", "mail"] as const;
    return (await Promise.all(kinds.map((kind) => world.account.stored(kind)))).flat().map(({ id }) => id);
  };

  test("can start from nothing or from some items, pays for that once, and the next has all", async () => {
    const { account, clients } = world;
    const whole = await readAccount(account, { versions: false });
    expect((await world.begin({ items: [] })).report.changes).not.toEqual([]);
    expect([await ids(), (await clients.ocis.list("")).size]).toEqual([[], 0]);
    expect((await clients.joplin.must("GET", "folders")).json.items).toEqual([]);
    expect((await world.begin({ items: [], readOnly: true })).report.changes).toEqual([]);
    expect([await account.changes(), (await account.verify()).ok]).toEqual([[], true]);

    const items = ["plain-note", "plain-text", "reply-mail", "*-task"];
    await world.begin({ items });
    await clients.ocis.must("DELETE", account.manifest.get("plain-text").path);
    const { json } = await world.project.run("changes", "--json");
    expect(json.changes).toMatchObject([{ action: "deleted", id: "plain-text" }]);
    await account.reset();
    const tasks = account.manifest.ofKind("task").map(({ id }) => id);
    expect((await ids()).sort()).toEqual([...items.slice(0, 3), ...tasks].sort());

    await world.begin();
    expect(await readAccount(account, { versions: false })).toEqual(whole);
    await expect(world.begin({ items: ["timed-evnt"] })).rejects.toThrow('no item "timed-evnt"');
  });

  test("that is read-only, or names other backends, cannot arrange", async () => {
    const { account } = world;
    await world.begin({ readOnly: true });
    const writes = [
      account.add.note(),
      account.change("plain-text", "x"),
      account.remove("welcome-mail"),
      account.expireSyncToken("calendar-test"),
    ];
    await Promise.all(writes.map((write) => expect(write).rejects.toThrow("marked read-only")));
    await world.begin({ only: ["radicale"] });
    await expect(account.add.note()).rejects.toThrow("asked only for radicale, so joplin was not reset");
  });

  test("that names its backends does not start or ask the others", async () => {
    const { account, project } = world;
    await world.end();
    await project.must("stop", "--only", "joplin");
    await world.begin({ only: ["radicale"] });
    await account.add.event();
    expect([await account.changes(), (await account.verify()).changes.length]).toEqual([[], 1]);
    expect((await account.status({ only: ["joplin"] })).targets).toMatchObject([{ running: false }]);
  });

  test("keeps out another's add until it ends, and does not end before its own has landed", async () => {
    await using other = await world.project.open();
    const order: string[] = [];
    const waiting = other.add.event().then(() => order.push("other"));
    await world.account.stored("file");
    void world.account.add.file("late.bin", { size: 3e6 }).then(() => order.push("own"));
    await world.end();
    await waiting;
    expect(order).toEqual(["own", "other"]);
  });
});

test("an added item is found by its id, and by the change that tells of its move", async () => {
  const { account, clients } = world;
  const file = await account.add.file("old.txt", "moved");
  expect(account.urlOf(file.id)).toBe(file.url);
  await clients.ocis.move("old.txt", "new.txt");
  expect((await account.read((await account.changes())[0] as never)).path).toBe("new.txt");
});

test("an address needs only the parts that matter", async () => {
  const contact = await world.account.add.contact({ address: { city: "Köln" } });
  expect(contact.bytes.toString()).toMatch(/^ADR[^:]*:;;;Köln;;;\r$/m);
  expect((await world.account.read(contact)).expect).toEqual(contact.expect);
});

test("a request goes only to a backend that the test has asked for", async () => {
  await expect(world.begin({ only: [] })).rejects.toThrow("empty list");
  await world.begin({ only: ["radicale"] });
  await expect(world.account.fetch("ocis", "z.txt", { method: "PUT" })).rejects.toThrow(
    "asked only for radicale",
  );
});
