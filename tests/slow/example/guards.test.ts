// What the example server must not let a client reach or change.
import { rm, symlink } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { startProxy } from "../../support/scripted-proxy.js";
import { readDrive, readRadicale } from "../../support/read-back.js";
import { startSeeded } from "./seeded.js";
import { startServer, type Json } from "./server.js";

const RULES = "testdata/text/gartenordnung.txt";
const CALENDAR = "/mcptest/calendar-test/";
const EVENT = `${CALENDAR}timed-event@mcptest.example.ics`;

const seeded = await startSeeded("radicale", "ocis", "mail");
const { account, clients, config, project, server } = seeded;
const [ocis, radicale] = [await startProxy(config.ocis_url), await startProxy(config.radicale_url)];
await server.configure({ ocis_url: ocis.url, radicale_url: radicale.url });
beforeEach(() => void (ocis.requests.length = radicale.requests.length = 0));
afterAll(() => Promise.all([seeded, ocis, radicale].map((one) => one[Symbol.asyncDispose]())));

test.for(["..", "../x", "/../x", "testdata/../../x", "..\\x", ".\t./x", "..__PATH_SEPARATOR_POSIX__x"])(
  "no file tool sends a request for %j",
  async (path) => {
    for (const tool of [
      "list_folder",
      "search_files",
      "read_file",
      "create_file",
      "update_file",
      "delete_file",
    ]) {
      const args = { path, folder: path, query: "x", content: "x" };
      expect(await server.refusal(`files/${tool}`, args)).toMatch(/must stay in the home/);
    }
    expect(new Set(ocis.requests)).toEqual(new Set(["GET /graph/v1.0/me/drive"]));
  },
);

test.for(["%2e%2e/x", "..%2fx", "a?b#c/50%", "$&/x y+z"])("%j is only a name", async (path) => {
  await server.json("files/create_file", { path, content: "mine" });
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  expect((await clients.ocis.must("GET", encoded)).text).toBe("mine");
  expect((await server.call("files/read_file", { path })).text).toBe("mine");
});

test.for([
  "/anna/private/a.ics",
  "/mcptest/../anna/a.ics",
  "/mcptest/%2e%2e/anna/a.ics",
  "/mcptest2/a.ics",
  "/",
])("no calendar or contact tool sends a request for %j", async (path) => {
  const args = { path, calendar: path, addressbook: path, title: "x", name: "x" };
  for (const [endpoint, kind] of [
    ["calendar", "task"],
    ["contacts", "contact"],
  ])
    for (const tool of [
      `list_${kind}s`,
      ...["read", "create", "update", "delete"].map((verb) => `${verb}_${kind}`),
    ])
      expect(await server.refusal(`${endpoint}/${tool}`, args)).toMatch(/home/);
  expect(radicale.requests).toEqual([]);
});

test("mail outside the root is reached by no name and no link", async () => {
  const { root } = account.connection.mail;
  await project.write("outside/INBOX/cur/secret", "Subject: Secret\n\n");
  await symlink(project.path("outside"), join(root, "linked"));
  await symlink(project.path("outside/INBOX/cur/secret"), join(root, "mcp-test-mail/INBOX/cur/secret"));
  await rm(join(root, "mcp-test-mail/Sent/new"), { recursive: true });
  await symlink(project.path("outside/INBOX/cur"), join(root, "mcp-test-mail/Sent/new"));

  for (const name of ["../../../outside", "linked", "mcp-test-mail"])
    expect(
      await server.refusal("mail/read_message", { account: name, folder: "INBOX", id: "secret" }),
    ).toMatch(/no /);
  expect((await server.json("mail/search_messages", { query: "Secret" })).items).toEqual([]);
});

test("a write meant for one item harms no folder, collection or other item", async () => {
  const read = async () => [await readDrive(clients.ocis), await readRadicale(clients.radicale)];
  const before = await read();
  const [start, end] = ["2026-12-08T10:00:00Z", "2026-12-08T11:00:00Z"];
  const weekly = `${CALENDAR}weekly-event@mcptest.example.ics`;

  for (const [tool, args, reason] of [
    ["files/delete_file", { path: "testdata" }, /is a folder/],
    ["files/delete_file", { path: "" }, /is a folder/],
    ["files/create_file", { path: RULES, content: "x" }, /exists already/],
    ["files/update_file", { path: "missing.txt", content: "x" }, /has no file/],
    ["calendar/delete_event", { path: CALENDAR }, /is a collection/],
    ["calendar/update_event", { path: CALENDAR.slice(0, -1), title: "x" }, /is a collection/],
    ["calendar/delete_task", { path: EVENT }, /holds no VTODO/],
    ["calendar/create_task", { calendar: "/mcptest/", title: "x" }, /is no calendar/],
    ["calendar/update_event", { path: weekly, start, end }, /repeating/],
    ["calendar/update_event", { path: EVENT, start: end, end: start }, /end after the start/],
  ] as const)
    expect(await server.refusal(tool, args)).toMatch(reason);
  expect(await read()).toEqual(before);
});

test("a backend that config.json lacks is named", async () => {
  expect(await server.refusal("notes/list_notes")).toContain("joplin_data_api.mcptest");
});

test("a token opens only the endpoint that it was asked for, and only while its client is as it was", async () => {
  const grant = (form: object) =>
    fetch(`${server.url}/token`, {
      method: "POST",
      body: new URLSearchParams({
        grant_type: "client_credentials",
        client_id: "test",
        client_secret: config.test.token,
        ...form,
      }),
    });
  const { access_token: token } = (await (await grant({ resource: `${server.url}/mail` })).json()) as Json;
  const statusAt = async (endpoint: string) =>
    (
      await fetch(`${server.url}/${endpoint}`, {
        method: "POST",
        headers: {
          authorization: `Bearer ${token}`,
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
        },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
      })
    ).status;

  expect([await statusAt("mail"), await statusAt("files")]).toEqual([200, 401]);
  expect((await grant({ resource: `${server.url}/other` })).status).toBe(400);
  expect((await grant({ grant_type: "password" })).status).toBe(400);
  expect((await grant({ client_id: "mcptest", client_secret: "" })).status).toBe(401);

  for (const change of [{ test: undefined }, { test: { token: "another" } }, { user_aliases: {} }]) {
    await server.configure(change);
    expect(await statusAt("mail"), Object.keys(change).join()).toBe(401);
  }
});

test("behind a proxy it answers to the public name, and to no other", async () => {
  await using behind = await startServer(config, { origin: "https://mcp.example.org" });
  const statusFor = (host: string) =>
    new Promise((resolve) =>
      get(`${behind.url}/.well-known/oauth-authorization-server`, { headers: { host } }, (answer) =>
        resolve(answer.resume().statusCode),
      ),
    );
  expect([await statusFor("mcp.example.org"), await statusFor("other.example.org")]).toEqual([200, 403]);
});
