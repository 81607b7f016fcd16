import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { sha256 } from "../../core/support/hash.js";
import type { Account } from "../../dist/index.js";
import { imapView, logIn, type ImapClient } from "../support/imap.js";
import { ALL_OFF, changesOf, Project } from "../support/project.js";
import { readTree } from "../support/read-back.js";

const MAIL = "Subject: Appended\r\n\r\nHello\r\n";
const FLAGS = {
  draft: "\\Draft",
  flagged: "\\Flagged",
  replied: "\\Answered",
  seen: "\\Seen",
  trashed: "\\Deleted",
  // IMAP has no such flag.
  passed: [],
};

let project: Project;
let account: Account;
let seeded: Awaited<ReturnType<typeof imapView>>;

beforeAll(async () => {
  const config = { ...ALL_OFF, presets: ["base", "quirks"], mail: { imap: true } };
  project = await Project.create(config, { name: `it's 100% "mine": #1 $HOME` });
  await project.must("recreate", "--only", "mail");
  account = await project.open();
  seeded = await imapView(account.connection);
});
beforeEach(() => account.reset({ only: ["mail"] }));
afterAll(() => project.remove());

const differences = async () => changesOf(await account.verify({ only: ["mail"] }));

function readWithPython(way: string): Record<string, { flags: string[]; mails: object[] }> {
  const script = join(import.meta.dirname, "read_all.py");
  const options = { input: JSON.stringify(account.connection), env: { ...process.env, TZ: "UTC" } };
  return JSON.parse(execFileSync("python3", [script, way], options).toString());
}

test.each(["plain", "starttls", "tls"])(
  "imaplib finds the manifest's mail over %s, and changes nothing",
  async (way) => {
    const before = await readTree(account.connection.mail.root);
    const found = readWithPython(way);
    const mails = account.manifest.ofKind("mail");
    expect(Object.values(found).flatMap((mailbox) => mailbox.mails)).toHaveLength(mails.length);
    for (const mail of mails) {
      const text = (await account.manifest.read(mail)).toString("latin1");
      const sent = Buffer.from(text.replace(/\r?\n/g, "\r\n").replaceAll("\0", "\x80"), "latin1");
      const { flags, keywords = [] } = account.manifest.expect(mail.id, "mail");
      const [mailbox = "", letters = ""] = mail.path.split(/\/cur\/.*:2,/);
      const names =
        flags?.flatMap((flag) => FLAGS[flag]) ??
        Object.values(FLAGS)
          .flat()
          .filter((_, at) => letters.includes("DFRST"[at]!));
      expect(found[mailbox]?.mails, mail.id).toContainEqual({
        uid: mail.imapUid,
        size: mail.imapSize,
        flags: [...names, ...keywords].sort(),
        arrived: Date.parse(mail.modified) / 1000,
        sha256: sha256(sent),
      });
    }
    for (const name of Object.keys(account.connection.imap.users))
      for (const role of ["Sent", "Drafts", "Trash", "Archive"])
        expect(found[`${name}/${role}`]?.flags).toContain(`\\${role}`);
    expect([await differences(), await account.changes()]).toEqual([[], []]);
    expect(await readTree(account.connection.mail.root)).toEqual(before);
  },
);

test("a mail's imapMailbox is the name that a client shows", async () => {
  const mail = account.manifest.get("folder-name-modified-utf7", "mail");
  const { mailboxes } = await imapView(account.connection, account.connection.imap.users["mcp-test-quirks"]);
  expect(mail.imapMailbox).toBe("Entwürfe");
  expect(mailboxes[mail.imapMailbox!]).toMatchObject({ subscribed: true, mails: [{ uid: mail.imapUid }] });
});

test("a wrong password and an unknown login are turned down", async () => {
  const { imap } = account.connection;
  const failed = { authenticationFailed: true };
  await expect(logIn({ imap: { ...imap, password: "wrong" } })).rejects.toMatchObject(failed);
  await expect(logIn({ imap }, "root")).rejects.toMatchObject(failed);
});

describe("a reset undoes", () => {
  const uid = { uid: true };
  test.for<[string, (client: ImapClient) => Promise<unknown>]>([
    ["a flag", (client) => client.messageFlagsRemove("1", ["\\Seen"], uid)],
    ["a keyword", (client) => client.messageFlagsAdd("1", ["Urgent"], uid)],
    [
      "a keyword that was set and taken off",
      async (client) =>
        (await client.messageFlagsAdd("1", ["Urgent"])) && client.messageFlagsRemove("1", ["Urgent"]),
    ],
    ["APPEND", (client) => client.append("Drafts", MAIL)],
    [
      "APPEND and EXPUNGE",
      async (client) => (await client.append("INBOX", MAIL)) && client.messageDelete("*"),
    ],
    ["MOVE", (client) => client.messageMove("1:2", "Trash", uid)],
    ["EXPUNGE", (client) => client.messageDelete("1:*")],
    ["a new mailbox", (client) => client.mailboxCreate("Büro/2027")],
    [
      "mailboxes that are named like Dovecot's files",
      async (client) => {
        await client.mailboxDelete("Trash");
        for (const name of [
          "Drafts/dovecot-keywords",
          "Trash/dovecot-uidlist",
          "dovecot-uidvalidity.ffffffff",
        ])
          await client.mailboxCreate(name).then(() => client.append(name, MAIL));
        return true;
      },
    ],
    [
      "APPEND to a mailbox named subscriptions",
      async (client) => (await client.mailboxCreate("subscriptions")) && client.append("subscriptions", MAIL),
    ],
    ["a renamed INBOX", (client) => client.mailboxRename("INBOX", "Old")],
    ["a renamed mailbox", (client) => client.mailboxRename("Sent", "Archive/Old")],
    ["a deleted mailbox", (client) => client.mailboxDelete("Trash")],
    ["an ended subscription", (client) => client.mailboxUnsubscribe("Sent")],
  ])("%s", async ([, change]) => {
    await using client = await logIn(account.connection);
    await client.mailboxOpen("INBOX");
    expect(await change(client)).toBeTruthy();
    expect(await differences()).not.toEqual([]);
    const closed = once(client, "close");
    await account.reset({ only: ["mail"] });
    await closed;
    expect((await imapView(account.connection)).mailboxes).toEqual(seeded.mailboxes);
    expect(await differences()).toEqual([]);
  });
});

test("a reset with nothing changed leaves a client connected", async () => {
  await using client = await logIn(account.connection);
  await client.mailboxOpen("INBOX");
  await client.fetchAll("1:*", { envelope: true, bodyStructure: true, size: true });
  for (const deep of [false, false, true])
    expect((await account.reset({ only: ["mail"], deep })).changes).toEqual([]);
  expect(await client.search({ all: true })).toHaveLength(client.mailbox ? client.mailbox.exists : -1);
});

test("a UID that is used again comes with a higher UIDVALIDITY, also in a mailbox that the client makes", async () => {
  const seen: Record<string, number[]> = { INBOX: [], Mine: [] };
  for (let round = 0; round < 3; round++) {
    await using client = await logIn(account.connection);
    await client.mailboxCreate("Mine");
    for (const [mailbox, validities] of Object.entries(seen)) {
      const appended = await client.append(mailbox, MAIL);
      validities.push(Number(appended && appended.uidValidity));
    }
    await account.reset({ only: ["mail"] });
  }
  for (const [first = 0, second = 0, third = 0] of Object.values(seen))
    expect([second > first, third > second]).toEqual([true, true]);
});

test("a mailbox that takes the name of another does not have its UIDVALIDITY", async () => {
  await using client = await logIn(account.connection);
  await client.mailboxDelete("Trash");
  await client.mailboxRename("Drafts", "Trash");
  await account.reset({ only: ["mail"] });
  for (const { validity } of [seeded, await imapView(account.connection)])
    expect([...new Set(Object.values(validity))]).toEqual(Object.values(validity));
});

test.each(["~Later", "a\tb", "dovecot-uidvalidity"])(
  "add.mail turns down %j, which no client could open",
  async (mailbox) => {
    await expect(account.add.mail({ mailbox })).rejects.toThrow("cannot be served over IMAP");
    expect(await differences()).toEqual([]);
  },
);

test("a mail from add.mail reaches a client in IDLE, unseen and under its imapUid", async () => {
  await using client = await logIn(account.connection);
  await client.mailboxOpen("INBOX");
  const arrived = once(client, "exists");
  void client.idle();
  await expect.poll(() => client.idling).toBe(true);
  const added = await account.add.mail({ subject: "Grüße" });
  await arrived;
  const fetched = await client.fetchOne(
    String(added.imapUid),
    { envelope: true, flags: true, size: true },
    { uid: true },
  );
  expect(fetched).toMatchObject({ envelope: { subject: "Grüße" }, size: added.imapSize });
  expect(fetched && fetched.flags?.has("\\Seen")).toBe(false);
  // SELECT has moved it from new/ to cur/.
  expect(await account.changes()).toEqual([]);
});

test("change() keeps a mail's UID for new flags, and gives the new one after a move", async () => {
  const { imapUid } = account.manifest.get("welcome-mail", "mail");
  expect(await account.change("welcome-mail", { flags: ["flagged"] })).toMatchObject({ imapUid });
  await account.add.mail({ mailbox: "Büro & Co" });
  const moved = await account.change("welcome-mail", { mailbox: "Büro & Co" });
  expect(moved).toMatchObject({ imapMailbox: "Büro & Co", imapUid: 2 });
  expect((await imapView(account.connection)).mailboxes["Büro & Co"]).toMatchObject({
    mails: [{ uid: 1 }, { uid: 2, flags: ["\\Flagged"] }],
  });
  expect(await account.changes()).toEqual([]);
});

test("change() leaves in sight what the client has done to the mail before", async () => {
  await using client = await logIn(account.connection);
  await client.mailboxOpen("INBOX");
  const { imapUid } = account.manifest.get("welcome-mail", "mail");
  await client.messageFlagsAdd(String(imapUid), ["\\Flagged"], { uid: true });
  await account.change("welcome-mail", { mailbox: "Büro" });
  expect(await account.changes()).toMatchObject([{ action: "updated", fields: { flags: {} } }]);
});

test("changes() names what a client did over IMAP", async () => {
  const uidOf = (id: string) => String(account.manifest.get(id, "mail").imapUid);
  await using client = await logIn(account.connection);
  await client.mailboxOpen("INBOX");
  await client.messageFlagsAdd(uidOf("welcome-mail"), ["Urgent"], { uid: true });
  await client.messageMove(uidOf("invoice-mail"), "Archive", { uid: true });
  expect(await account.changes()).toMatchObject([
    { action: "moved", id: "invoice-mail", path: expect.stringContaining("/Archive/") },
    { action: "updated", id: "welcome-mail", fields: { keywords: { after: ["Urgent"] } } },
  ]);
});

test("a test that starts from some items finds them under their usual UIDs", async () => {
  await using _ = await account.beginTest({ only: ["mail"], items: ["invoice-mail"] });
  expect((await imapView(account.connection)).mailboxes).toMatchObject({
    INBOX: { mails: [{ uid: account.manifest.get("invoice-mail", "mail").imapUid }] },
    Trash: { mails: [] },
  });
});

test("a proof is no write, although its mail has used up a UID", async () => {
  await using turn = await account.beginTest({ only: ["mail"], readOnly: true });
  await account.prove("mail", async () => {
    await using client = await logIn(account.connection);
    await client.mailboxOpen("INBOX");
    return (await client.fetchAll("1:*", { envelope: true })).map(({ envelope }) => envelope?.subject);
  });
  await turn.requireUnwritten();
  expect((await imapView(account.connection)).mailboxes).toEqual(seeded.mailboxes);
});
