import { readFileSync } from "node:fs";
import { createTransport, type SendMailOptions } from "nodemailer";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { PAUSE_FILE } from "../../provisioners/mail/imap/pause.js";
import { logIn } from "../support/imap.js";
import { ALL_OFF, changesOf, Project } from "../support/project.js";

let project: Project;
let account: Account;

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, mail: { imap: true, smtp: true } });
  await project.must("recreate");
  account = await project.open();
});
beforeEach(() => account.reset());
afterAll(() => project.remove());

function send(mail: SendMailOptions, options: object = {}) {
  const { host, port, caFile, user, password } = account.connection.smtp;
  const server = {
    host,
    port,
    auth: { user, pass: password },
    tls: { ca: readFileSync(caFile) },
    ...options,
  };
  return createTransport(server).sendMail({ from: account.connection.email, text: "Hello", ...mail });
}

test("sent() has each mail with its envelope, in order, until the next reset", async () => {
  const { email, smtp } = account.connection;
  await send({ to: "a@example.org", bcc: "hidden@example.net", subject: "Grüße" }, { requireTLS: true });
  await send({ to: "b@example.org", subject: "TLS" }, { port: smtp.tlsPort, secure: true });
  await send({ to: "c@example.org", subject: "Plain" }, { ignoreTLS: true });

  const sent = await account.sent();
  expect(sent).toMatchObject([
    { from: email, to: ["a@example.org", "hidden@example.net"], subject: "Grüße" },
    { subject: "TLS" },
    { subject: "Plain" },
  ]);
  expect(readFileSync(sent[0]!.file, "utf8")).toMatch(/^To: a@example.org\r\n[^]*\r\n\r\nHello/m);
  expect(await project.must("sent")).toEqual({ format: 1, messages: sent });
  expect((await project.run("sent")).stdout).toContain(
    `${email} to a@example.org, hidden@example.net: Grüße`,
  );
  expect(await account.changes()).toEqual([]);

  expect(changesOf(await account.reset())).toEqual([1, 2, 3].map((count) => `delete sent mail ${count}`));
  expect(await account.sent()).toEqual([]);
});

test("mail to the account's own addresses arrives once in each of those inboxes", async () => {
  const { email, imap } = account.connection;
  const other = imap.users["mcp-test-empty"]!;
  await send({ to: [email.toUpperCase(), imap.user], bcc: other, subject: "To myself" });
  expect(await account.changes()).toMatchObject([
    { action: "created", path: expect.stringMatching(/^mcp-test-empty\/INBOX\/new\//) },
    { action: "created", path: expect.stringMatching(/^mcp-test-mail\/INBOX\/new\//) },
  ]);
  await using client = await logIn(account.connection, other);
  await client.mailboxOpen("INBOX");
  expect(await client.search({ subject: "To myself", seen: false }, { uid: true })).toEqual([1]);
  await account.reset();
  expect(await account.changes()).toEqual([]);
});

test.for<[string, SendMailOptions, object, number]>([
  ["no login", {}, { auth: undefined }, 530],
  ["a wrong password", {}, { auth: { user: "mcp-test-mail@mcptest.test", pass: "wrong" } }, 535],
  ["more than 25 MiB", { raw: `Subject: Big\r\n\r\n${`${"x".repeat(998)}\r\n`.repeat(26_300)}` }, {}, 552],
])("a mail with %s is turned down, and not recorded", async ([, mail, options, responseCode]) => {
  await expect(send({ to: account.connection.email, ...mail }, options)).rejects.toMatchObject({
    responseCode,
  });
  expect([await account.sent(), await account.changes()]).toEqual([[], []]);
});

test("a mail that is sent during a reset arrives after it", async () => {
  await project.write(`.mcptest/sandbox/mail-mcptest+imap/${PAUSE_FILE}`, "");
  await Promise.all([send({ to: account.connection.email, subject: "Late" }), project.must("reset")]);
  expect(await account.sent()).toMatchObject([{ subject: "Late" }]);
  expect(await account.changes()).toMatchObject([{ action: "created" }]);
});

test("a reset leaves a mail whose envelope is yet to be written", async () => {
  const name = ".mcptest/sandbox/mail-mcptest+smtp/sent/1";
  await project.write(`${name}.eml`, "Subject: Late\r\n\r\n");
  await account.reset();
  await project.write(`${name}.json`, JSON.stringify({ from: "", to: ["a@example.org"] }));
  expect(await account.sent()).toMatchObject([{ subject: "Late" }]);
});

test("a client that rejects the certificate does not end the server", async () => {
  const { tlsPort: port } = account.connection.smtp;
  await expect(send({ to: "a@example.org" }, { port, secure: true, tls: {} })).rejects.toThrow(/self.signed/);
  expect((await send({ to: "a@example.org" })).accepted).toEqual(["a@example.org"]);
});

test("a read-only test that sends mail fails", async () => {
  const turn = await account.beginTest({ readOnly: true });
  await send({ to: "a@example.org" });
  await expect(turn.end()).rejects.toThrow("delete sent mail 1");
});
