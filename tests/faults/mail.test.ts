import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createTransport, type SendMailOptions } from "nodemailer";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import type { Account, Connection, Fault } from "../../dist/index.js";
import { logIn } from "../support/imap.js";
import { ALL_OFF, Project } from "../support/project.js";
import { eventually } from "../support/servers.js";

const CONFIG = { ...ALL_OFF, mail: { imap: true, smtp: true } };
const MAIL = "Subject: Appended\r\n\r\nHello\r\n";

let project: Project;
let account: Account;
let direct: Connection;
let login: string;

beforeAll(async () => {
  project = await Project.create(CONFIG);
  await project.must("recreate");
  direct = (await project.open()).connection;
  await project.configure({ ...CONFIG, faults: true });
  await project.must("reset");
  account = await project.open();
  login = `a LOGIN ${direct.imap.user} "${direct.imap.password}"`;
});
beforeEach(() => account.reset());
afterAll(() => project.remove());

const log = async () => (await account.requests()).map(({ method, status }) => `${method} ${status}`);
const created = async () => (await account.changes()).filter(({ action }) => action === "created").length;

/** Sends all lines at once after the greeting, and gives what comes back until the connection closes. */
async function pipelined(backend: "imap" | "smtp", lines: string[], connection = account.connection) {
  const socket = connect(connection[backend].port, "127.0.0.1").setEncoding("latin1");
  let text = "";
  socket.on("error", () => undefined).on("data", (more: string) => (text += more));
  socket.once("data", () => socket.write(lines.map((line) => `${line}\r\n`).join("")));
  await new Promise((resolve) => socket.on("close", resolve));
  return text;
}

function send(mail: SendMailOptions = {}, options: object = {}) {
  const { host, port, caFile, user, password: pass } = account.connection.smtp;
  const server = { host, port, auth: { user, pass }, tls: { ca: readFileSync(caFile) }, ...options };
  return createTransport(server).sendMail({ from: user, to: "a@example.org", text: "Hello", ...mail });
}

describe("without a fault", () => {
  test.each(["plain", "starttls", "tls"])("imaplib reads the same over %s as past the proxy", async (way) => {
    const script = join(import.meta.dirname, "../mail/read_all.py");
    const read = (connection: Connection) =>
      execFileSync("python3", [script, way], { input: JSON.stringify(connection), encoding: "utf8" });
    const expected = read(direct);
    expect(await log()).toEqual([]);
    expect(read(account.connection)).toBe(expected);
    expect(await log()).toContainEqual(expect.stringMatching(/FETCH OK$/));
    expect((await log()).includes("STARTTLS OK")).toBe(way === "starttls");
  });

  test("pipelined IMAP commands are told from literals, continuations and what only looks like them", async () => {
    const { user, password } = direct.imap;
    const mail = "Subject: x\r\n\r\nd OK done\r\nz LOGOUT\r\n+ {3}\r\n";
    const text = await pipelined("imap", [
      ...["a AUTHENTICATE PLAIN", btoa(`\0${user}\0${password}`)],
      ...[`b APPEND Drafts {${mail.length}+}`, mail],
      ...["c select {6}", "Drafts"],
      "d UID FETCH 1 BODY.PEEK[]",
      "e APPEND Nowhere {5}",
      ...["f IDLE", "DONE"],
      "",
      `g ${password}`,
      `h SEARCH UID ${"1,".repeat(20_000)}1 TEXT {2+}`,
      "OK",
      "i LOGOUT",
    ]);
    expect(text).toContain(`{${mail.length}}\r\n${mail})\r\nd OK Fetch`);
    expect(await log()).toEqual([
      ...["AUTHENTICATE OK", "APPEND OK", "SELECT OK", "UID FETCH OK", "APPEND NO", "IDLE OK"],
      ...["UNKNOWN BAD", "SEARCH OK", "LOGOUT OK"],
    ]);
  });

  test("a new mail reaches a client in IDLE, which stays connected over a reset that has nothing to do", async () => {
    await using client = await logIn(account.connection);
    await client.mailboxOpen("INBOX");
    const arrived = once(client, "exists");
    void client.idle();
    await eventually(async () => (await log()).includes("IDLE null"));
    await account.reset();
    await account.add.mail();
    await arrived;
  });

  test("a large mail passes unchanged over SMTP, APPEND and FETCH", async () => {
    const raw = `Subject: Big\r\n\r\n.\r\n${randomBytes(3e6).toString("base64").replace(/.{76}/g, ".$&\r\n")}\r\n`;
    await send({ raw });
    expect(readFileSync((await account.sent())[0]!.file, "latin1") === raw).toBe(true);
    await using client = await logIn(account.connection);
    await client.append("Drafts", raw);
    await client.mailboxOpen("Drafts");
    const [fetched] = await client.fetchAll("1", { source: true });
    expect(fetched!.source!.toString() === raw).toBe(true);
    const large = (await account.requests()).filter(({ bytes }) => bytes > raw.length);
    expect(large.map(({ method }) => method)).toEqual(["DATA", "APPEND", "FETCH"]);
  });

  test("mail is sent in plain text, after STARTTLS and over TLS", async () => {
    await send({}, { ignoreTLS: true, authMethod: "LOGIN" });
    await send({}, { requireTLS: true });
    await send({}, { port: account.connection.smtp.tlsPort, secure: true });
    const plain = ["EHLO 250", "AUTH 235", "MAIL 250", "RCPT 250", "DATA 250"];
    expect(await log()).toEqual([...plain, "EHLO 250", "STARTTLS 220", ...plain, ...plain]);
    expect(await account.sent()).toHaveLength(3);
  });

  test("a client that rejects the certificate harms no other", async () => {
    for (const way of [{ port: account.connection.smtp.tlsPort, secure: true }, { requireTLS: true }])
      await expect(send({}, { ...way, tls: {} })).rejects.toThrow(/self.signed/);
    expect((await send()).accepted).toHaveLength(1);
  });
});

describe("IMAP", () => {
  test.each([
    [{ drop: true }, 0],
    [{ loseReply: true }, 1],
  ])("an APPEND with %j fails, and stores %i", async (effect, stored) => {
    await account.fault({ backend: "imap", method: "append", ...effect });
    const text = await pipelined("imap", [login, `b APPEND Drafts {${MAIL.length}}`, MAIL, "c CREATE Never"]);
    expect(text.match(/^\w (OK|NO|BAD)/gm)).toEqual(["a OK"]);
    expect([await created(), await log()]).toEqual([stored, ["LOGIN OK", "APPEND null"]]);
  });

  test("a truncated answer breaks off after so many bytes, and FETCH matches UID FETCH", async () => {
    const lines = [login, "b EXAMINE INBOX", "c UID FETCH 1 BODY[]", "d LOGOUT"];
    const answerIn = (text: string) => text.slice(text.indexOf("* 1 FETCH"));
    await account.fault({ backend: "imap", method: "FETCH", truncate: 100 });
    expect(answerIn(await pipelined("imap", lines))).toBe(
      answerIn(await pipelined("imap", lines, direct)).slice(0, 100),
    );
  });

  test("a delayed command keeps its place among the others", async () => {
    await account.fault({ backend: "imap", method: "NOOP", delay: 150, times: 1 });
    const text = await pipelined("imap", [login, "b NOOP", "c NOOP", "d LOGOUT"]);
    expect(text.match(/^\w(?= OK)/gm)).toEqual(["a", "b", "c", "d"]);
    expect((await account.requests())[1]).toMatchObject({
      fault: "delay",
      durationMs: expect.toSatisfy((ms: number) => ms > 140),
    });
  });

  test.each([{ hang: true }, { delay: 600_000 }])("a reset ends a command with %j", async (effect) => {
    await account.fault({ backend: "imap", method: "CREATE", ...effect });
    const held = pipelined("imap", [login, "b CREATE Never"]);
    await eventually(async () => (await log()).includes("CREATE null"));
    await using other = await logIn(account.connection);
    expect(await other.list()).not.toEqual([]);
    expect((await account.reset()).changes).toEqual([]);
    expect(await held).not.toMatch(/^b /m);
    expect([await log(), await account.changes()]).toEqual([[], []]);
  });
});

describe("SMTP", () => {
  test("a status answers one of several pipelined commands, in its place", async () => {
    const { user, password } = direct.smtp;
    await account.fault({ backend: "smtp", method: "RCPT", status: 452, times: 1 });
    const text = await pipelined("smtp", [
      ...["HELO x", `AUTH PLAIN ${btoa(`\0${user}\0${password}`)}`, `MAIL FROM:<${user}>`],
      ...["RCPT TO:<a@example.org>", "RCPT TO:<b@example.org>", "DATA", "", "QUIT", "..", ".", "QUIT"],
    ]);
    expect(text.match(/^\d+/gm)?.join(" ")).toBe("220 250 235 250 452 250 354 250 221");
    expect(await account.sent()).toMatchObject([{ to: ["b@example.org"] }]);
    expect((await log()).slice(-3)).toEqual(["RCPT 250", "DATA 250", "QUIT 221"]);
  });

  test("421 closes the connection", async () => {
    await account.fault({ backend: "smtp", status: 421 });
    expect((await pipelined("smtp", ["HELO x", "NOOP"])).match(/^\d+/gm)).toEqual(["220", "421"]);
  });

  test.each([
    [{ status: 451 }, 0],
    [{ drop: true }, 0],
    [{ loseReply: true }, 1],
    [{ truncate: 2 }, 1],
  ])("DATA with %j fails, and sends %i", async (effect, sent) => {
    await account.fault({ backend: "smtp", method: "DATA", ...effect });
    await expect(send()).rejects.toThrow();
    expect(await account.sent()).toHaveLength(sent);
  });
});

test.each<[Fault, string]>([
  [{ backend: "imap", status: 503 }, "IMAP has no status codes"],
  [{ backend: "imap", drop: true, path: "INBOX" }, "IMAP has no paths"],
  [{ backend: "imap", drop: true, method: "GET" }, 'IMAP has no "GET"'],
  [{ backend: "imaps", drop: true }, 'no backend "imaps"'],
  [{ backend: "smtp", status: 250 }, "250 is no error"],
  [{ backend: "smtp", status: 451, retryAfter: 1 }, "SMTP has no Retry-After"],
])("%j is a usage error", async (fault, cause) => {
  await expect(account.fault(fault)).rejects.toMatchObject({
    code: "usage",
    message: expect.stringContaining(cause),
  });
});
