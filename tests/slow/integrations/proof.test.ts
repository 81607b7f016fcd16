import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account, Kind, Planted } from "../../../dist/index.js";
import { accountConnector } from "../../check/account-connector.js";
import { expectExit, startPytest } from "../../integrations/support.js";
import { setProperty } from "../../support/clients.js";
import { ALL_OFF, Project, SANDBOX_OCIS } from "../../support/project.js";
import { clientsOf } from "../../support/read-back.js";

let project: Project;
let account: Account;

beforeAll(async () => {
  project = await Project.create({ ocis: SANDBOX_OCIS });
  account = await project.open();
  await account.recreate();
});
afterAll(() => project.remove());

const fromRadicale = ({ path }: Planted) => clientsOf(account).radicale.must("GET", path);
const READERS: Record<Kind, (planted: Planted) => unknown> = {
  event: fromRadicale,
  task: fromRadicale,
  contact: fromRadicale,
  file: ({ path }) => clientsOf(account).ocis.must("GET", path),
  note: ({ id }) => clientsOf(account).joplin.must("GET", `notes/${id}?fields=body`),
  mail: ({ path }) => readFile(join(account.connection.mail.root, path)),
};

test.for(Object.keys(READERS) as Kind[])("prove(%s) needs the item, and leaves no trace", async (kind) => {
  // Its end fails if anything is left.
  await using _turn = await account.beginTest({ readOnly: true });
  await account.prove(kind, READERS[kind]);
  await expect(account.prove(kind, (planted) => planted)).rejects.toMatchObject({ code: "refused" });
  await expect(account.prove(kind, () => Promise.reject(new Error("Down")))).rejects.toThrow("Down");
  expect((await account.verify({ deep: true })).changes).toEqual([]);
});

test("a listing of files proves as much, in any of the usual forms, and outside a turn", async () => {
  const list = async () =>
    (await clientsOf(account).ocis.must("PROPFIND", "", undefined, { depth: "1" })).body;
  for (const wrap of [
    (body: Buffer) => new Response(new Uint8Array(body)),
    (body: Buffer) => ({ content: [{ resource: { blob: body.toString("base64") } }] }),
    (body: Buffer) => new Map([["listing", new Set([body.toString()])]]),
    (body: Buffer) => Readable.from([...body].map((byte) => Buffer.of(byte))),
  ])
    await account.prove("file", async () => wrap(await list()));
  expect((await account.verify()).changes).toEqual([]);
});

test("a proof neither undoes nor hides what the test wrote before it", async () => {
  const { ocis } = clientsOf(account);
  await using _turn = await account.beginTest();
  await setProperty(ocis, "testdata", '<x:note xmlns:x="urn:test">hidden</x:note>');
  const { changes } = await account.verify();
  expect(changes).not.toEqual([]);
  await account.prove("file", READERS.file);
  expect((await account.verify()).changes).toEqual(changes);
});

test("connectors on every backend are proved once, by reading alone", async () => {
  const subjects = ["tasks", "contacts", "files", "notes", "mail"] as const;
  const connectors = subjects.map((one) => [one, accountConnector(one, { TRACE: project.path("trace") })]);
  await project.configure({ ocis: SANDBOX_OCIS, connectors: Object.fromEntries(connectors) });
  await using proving = await project.open();
  await (await proving.beginTest()).end();
  expect((await proving.verify({ deep: true })).changes).toEqual([]);
  await proving.beginTest();
  expect(await project.read("trace")).toBe("tasks.read\ncontacts.read\nfiles.read\nnotes.list\nmail.read\n");
});

test("a pytest test does not run while a connector reaches another calendar with the same seeds", async () => {
  const backends = { ...ALL_OFF, radicale: {} };
  await using own = await Project.create(backends);
  const { calendarUrl, password } = account.connection.radicale;
  const astray = accountConnector("tasks", { CALENDAR_URL: calendarUrl, DAV_PASSWORD: password });
  await own.configure({ ...backends, connectors: { astray } });
  const source = `
    def test_writes(mcptest):
        pathlib.Path("wrote").touch()`;
  expect(await expectExit(1, await startPytest(own, source))).toContain("it may reach another account");
  expect(existsSync(own.path("wrote"))).toBe(false);
  expect((await account.verify()).changes).toEqual([]);
});
