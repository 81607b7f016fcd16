import { afterAll, beforeAll, expect, test } from "vitest";
import { accountConnector } from "../check/account-connector.js";
import { IMAP_ENV, IMAP_OPS, IMAP_SERVER, imapConnector } from "../check/imap-connector.js";
import { check } from "../check/support.js";
import { ALL_OFF, Project } from "../support/project.js";

const SERVED = { ...ALL_OFF, presets: ["base", "quirks"], mail: { imap: true, smtp: true } };
const WRITES = "mail.send/*,mail.flag/*,mail.move/*,mail.delete/*";

let project: Project;

beforeAll(async () => {
  project = await Project.create(SERVED);
  await project.must("recreate");
});
afterAll(() => project.remove());

async function checked(mail: object, ids: string, layers = "functional,edge") {
  await project.configure({ ...SERVED, connectors: { mail } });
  await project.write("trace", "");
  return check(project, "--layer", layers, "--id", ids);
}

async function traced(): Promise<{ name: string; uid?: string; to?: string }[]> {
  return (await project.read("trace"))
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

test("a right server passes each write, and is given no UID or address that could be real", async () => {
  const { code, having } = await checked(
    imapConnector({ TRACE: project.path("trace") }),
    `${WRITES},*/stays-unread`,
  );
  expect(having("failed")).toEqual({});
  expect(code).toBe(0);
  expect(Object.keys(having("passed")).filter((id) => id.startsWith("mail."))).toHaveLength(22);

  const calls = await traced();
  const writes = calls.filter(({ name }) => /^(flag|move|delete)_/.test(name));
  expect(writes.length).toBeGreaterThan(12);
  expect(writes.filter(({ uid }) => Number(uid) < 2e9)).toEqual([]);
  expect(new Set(calls.flatMap(({ to }) => to?.split("@")[1] ?? []))).toEqual(new Set(["example.org"]));
  expect((await project.run("verify")).code).toBe(0);
});

test("a server that keeps its mailbox open is shown each new mail before it has to find it", async () => {
  const env = { STYLE: "stays-connected" };
  expect((await checked(imapConnector(env), `${WRITES},*/stays-unread`)).having("failed")).toEqual({});
  const ops = { "mail.read": IMAP_OPS["mail.read"], "mail.flag": IMAP_OPS["mail.flag"] };
  const { having } = await checked(
    imapConnector(env, { ops }),
    "read/*,mail.flag/scratch",
    "smoke,functional",
  );
  expect(having("passed")).toHaveProperty(["mail.flag/scratch"]);
});

test("a delete may move to the trash, a failure may be a count, and a flag may be seen", async () => {
  const seen = { tool: "flag_email", args: { ...IMAP_OPS["mail.flag"].args, flag: "\\Seen" }, sets: "seen" };
  const connector = imapConnector({ FAULT: "counts" }, { ops: { ...IMAP_OPS, "mail.flag": seen } });
  const { having } = await checked(connector, "mail.delete/*,mail.flag/scratch");
  expect(having("passed")).toMatchObject({
    "mail.delete/scratch": expect.stringContaining("In the trash"),
    "mail.delete/no-such-item": "It says that nothing was done.",
    "mail.flag/scratch": expect.stringContaining("It is seen"),
  });
});

const each = (name: string, detail: RegExp) =>
  Object.fromEntries(["flag", "move", "delete"].map((verb) => [`mail.${verb}/${name}`, detail]));

test.for<[string, Record<string, RegExp>]>([
  ["marks-read", { "mail.list/stays-unread": /other flags/, "mail.search/stays-unread": /other flags/ }],
  ["idle", each("scratch", /not flagged|still/)],
  ["range", each("scratch", /In the backend/)],
  ["always-inbox", each("other-folder", /In the backend|returned an error/)],
  ["no-look", { ...each("no-such-item", /reports success/), "mail.move/unknown-folder": /reports success/ }],
  ["replaces-flags", { "mail.flag/scratch": /flags are "F"/ }],
  ["copies", { "mail.move/scratch": /still where it was, and in/ }],
  ["misfiles", { "mail.move/scratch": /Drafts/, "mail.delete/scratch": /Drafts/ }],
  ["loses", { "mail.move/unknown-folder": /in no mailbox/ }],
  ["only-marks", { "mail.delete/scratch": /only marked/ }],
  ["expunges-all", { "mail.delete/beside-deleted": /,ST is gone/ }],
  ["shows-bcc", { "mail.send/bcc": /has the header "Bcc/ }],
  ["drops-bcc", { "mail.send/bcc": /envelope/ }],
  ["sends-twice", { "mail.send/scratch": /envelope/ }],
  ["copy-in-inbox", { "mail.send/scratch": /INBOX.* is new/ }],
  ["ascii-subject", { "mail.send/unicode": /Gr\?\?e/ }],
  ["ends-at-dot", { "mail.send/special-characters": /body arrives/ }],
  ["cuts-attachment", { "mail.send/attachment": /1 bytes/ }],
  ["renames-attachment", { "mail.send/attachment-name": /file\.bin/ }],
  ["raw-subject", { "mail.send/line-break": /has become the header/ }],
])("finds the fault %s", async ([FAULT, failures]) => {
  const { having } = await checked(imapConnector({ FAULT }), Object.keys(failures).join());
  const matching = Object.entries(failures).map(([id, detail]) => [id, expect.stringMatching(detail)]);
  expect(having("failed")).toEqual(Object.fromEntries(matching));
});

test("a server whose first mail does not arrive sends no second one", async () => {
  const { having, stderr } = await checked(
    imapConnector({ FAULT: "sends-elsewhere", TRACE: project.path("trace") }),
    WRITES,
  );
  expect(Object.keys(having("failed"))).toEqual(["account/mail.send"]);
  expect(stderr).toContain("The run was stopped");
  expect((await traced()).filter(({ name }) => !name.startsWith("read_"))).toHaveLength(1);
});

test.for(["mail.flag", "mail.move", "mail.delete", "mail.send"] as const)(
  "a server on another account gets no %s, and no read of a UID that it has",
  async (operation) => {
    const ops = {
      "mail.list": IMAP_OPS["mail.list"],
      "mail.read": IMAP_OPS["mail.read"],
      [operation]: IMAP_OPS[operation],
    };
    const env = { LOGIN: "mcp-test-quirks@mcptest.test", TRACE: project.path("trace") };
    const { having, stderr } = await checked(
      imapConnector(env, { ops }),
      `${operation}/*`,
      "smoke,functional",
    );
    expect(having("failed")).toHaveProperty(["account/mail"]);
    expect(stderr).toContain("The run was stopped");
    const calls = (await traced()).filter(({ name }) => name !== "list_emails");
    expect(calls).toEqual([{ name: "read_email", mailbox: "INBOX", uid: expect.stringMatching(/^2\d{9}$/) }]);
  },
);

test("a server that only sends is proven by its first mail", async () => {
  const { code, having } = await checked(
    imapConnector({}, { ops: { "mail.send": IMAP_OPS["mail.send"] } }),
    "mail.send/bcc",
  );
  expect([code, having("passed")]).toMatchObject([0, { "mail.send/bcc": "It arrives as sent." }]);
});

const QUIRK = "mail.read/folder-name-in-chinese";
const READS = `${QUIRK},mail.*/reply-mail,attachments.read/invoice-mail/*,attachments.read/attached-message/*,mail.list/koi8-body`;

test("{imap.user} is each account's login in turn", async () => {
  const { code, having } = await checked(imapConnector(), READS, "smoke,functional,edge");
  expect(having("failed")).toEqual({});
  expect(code).toBe(0);
  expect(Object.keys(having("passed"))).toEqual(
    expect.arrayContaining([QUIRK, "mail.list/reply-mail", "mail.search/reply-mail", "mail.read/reply-mail"]),
  );
});

test.for([
  [{ LOGIN: "{imap.users.mcp-test-quirks}" }, {}],
  [{ LOGIN: "mcp-test-quirks@mcptest.test" }, { mailAccount: "mcp-test-quirks" }],
])("a server with one fixed login is asked only about that account: %j", async ([env, keys]) => {
  const { having } = await checked(imapConnector(env, keys), `${QUIRK},mail.move/scratch,mail/*`);
  expect(having("failed")).toEqual({});
  expect(Object.keys(having("passed"))).toEqual(expect.arrayContaining([QUIRK, "mail.move/scratch"]));
  expect(having("unchecked")["mail/mcp-test-mail"]).toContain("does not see");
});

test("a mapping that names no folder is asked only about the inbox", async () => {
  const ops = { "mail.read": { tool: "read_email", args: { mailbox: "INBOX", uid: "{item.imapUid}" } } };
  const { code, having } = await checked(imapConnector({}, { ops }), "mail.read/*", "functional");
  expect(code).toBe(0);
  expect(having("passed")).toHaveProperty(["mail.read/welcome-mail"]);
  expect(having("passed")).not.toHaveProperty(["mail.read/reply-mail"]);
});

test.for<[object, string]>([
  [
    { ops: { "mail.send": { tool: "x", args: { to: "{to}", cc: "boss@firm.de" } } } },
    "has an address at firm.de",
  ],
  [{ ops: { "mail.send": { tool: "x", args: { subject: "{subject}" } } } }, "lacks {to}"],
  [{ ops: { "mail.flag": { tool: "x", args: { box: "{item.imapMailbox}" } } } }, "does not name the item"],
  [{ ops: { "mail.move": { tool: "x", args: { to: "{destination}" } } } }, "does not name the item"],
  [{ mailAccount: "nobody" }, "Give one of mcp-test-mail"],
])("turns down the mapping %j", async ([keys, words]) => {
  expect((await checked(imapConnector({}, keys), "*")).stderr).toContain(words);
});

test.for(["usual", "only-subjects"])(
  "map drafts the reads by UID and the four writes, and calls no write: %s",
  async (STYLE) => {
    await project.configure(SERVED);
    await project.write("trace", "");
    const env = Object.entries({ ...IMAP_ENV, STYLE, TRACE: project.path("trace") }).flatMap((pair) => [
      "--env",
      pair.join("="),
    ]);
    const { stdout } = await project.run("map", "--json", ...env, "--", ...IMAP_SERVER);
    expect(JSON.parse(stdout).connector).toMatchObject({ documents: "bytes", ops: IMAP_OPS });
    expect((await traced()).filter(({ name }) => /^(send|flag|move|delete)_/.test(name))).toEqual([]);
  },
);

test("flag, move and delete are judged on a bare Maildir, where IMAP's placeholders get an error", async () => {
  const connectors = {
    right: accountConnector("mail"),
    wrong: accountConnector("mail", { FAULT: "replaces-flags" }),
    imap: imapConnector(),
  };
  await using bare = await Project.create({ ...ALL_OFF, mail: {}, connectors });
  await bare.must("recreate");
  const run = (name: string) =>
    check(
      bare,
      "--connector",
      name,
      "--layer",
      "functional,edge",
      "--id",
      "mail.flag/*,mail.move/*,mail.delete/*",
    );
  const right = await run("right");
  expect(right.having("failed")).toEqual({});
  expect(Object.keys(right.having("passed")).filter((id) => id.startsWith("mail."))).toHaveLength(13);
  expect((await run("wrong")).having("failed")["mail.flag/scratch"]).toContain('flags are "F"');
  expect((await run("imap")).stderr).toContain("mail: { imap: true }");
});
