import { writeFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { failureOf } from "../core/support.js";
import { configWith } from "./support.js";

const LOGIN = { username: "mcptest", password: "mcptest-r" };
const ADOPTING = { adopting: true };

describe("an adopted entry", () => {
  it.each<[string, unknown, unknown]>([
    ["radicale_users", { username: "mcptest", password: "mcptest-r" }, undefined],
    ["radicale_users", "mcptest-r", undefined],
    ["radicale_users", "mcptest:mcptest-r", undefined],
    ["radicale_users", ["mcptest", "mcptest-r"], undefined],
    ["radicale_users", { auth: { login: "mcptest", pw: "mcptest-r" }, zone: "Europe/Berlin" }, undefined],
    ["ocis_users", { token: "other", appPassword: "mcptest-o", verify: false }, undefined],
    ["joplin_data_api", "mcptest-j", undefined],
    [
      "joplin_data_api",
      { host: "localhost", port: 1, api_key: "mcptest-j" },
      { host: "notes.example", port: 41186, api_key: "mcptest-j" },
    ],
    ["joplin_data_api", "http://localhost:1/?token=mcptest-j", "http://notes.example:41186/?token=mcptest-j"],
    ["mail_roots", { root: "/old", default: "home" }, { root: "/mail", default: "home" }],
    ["calendar_paths", "/mcptest/old/", "/prefix/mcptest/"],
    [
      "calendar_paths",
      ["https://old.example/mcptest/a/", "https://old.example/anna/b/"],
      ["https://dav.example/prefix/mcptest/"],
    ],
  ])("under %s keeps the shape and the secret of %j", async (section, entry, moved) => {
    const { open, values, path } = await configWith({ [section]: { anna: { x: 1 }, mcptest: entry } });
    const secrets = Object.values(await open().secrets(true));
    expect(secrets).toEqual(/mcptest-[roj]/.exec(JSON.stringify(entry))?.slice() ?? []);
    await open({}, ADOPTING).write();
    const adopted = await values();
    expect(adopted[section].mcptest).toEqual(moved ?? entry);
    expect((await open().provisioner.planAccount()).changes).toEqual([]);

    await writeFile(path, JSON.stringify({ ...adopted, [section]: { anna: { x: 1 } } }));
    await open({}, { recreating: false }).write();
    expect(await values()).toEqual(adopted);
  });

  it("lends its shape to a worker, and leaves nothing behind", async () => {
    const { open, values } = await configWith({ radicale_users: { mcptest: LOGIN } });
    const worker = open({ client: "test-w1" }, { user: "mcptest-w1" });
    await open({}, ADOPTING).write();
    await worker.write();
    expect((await values()).radicale_users["mcptest-w1"]).toEqual({ ...LOGIN, username: "mcptest-w1" });
    await open().remove();
    expect((await values()).mcptest_managed).not.toHaveProperty("shapes");
    expect((await worker.provisioner.planAccount()).changes).toEqual([]);
  });

  it.each([{ username: "anna", password: "hunter2" }, "${TEST_PASSWORD}"])(
    "%j gives no secret",
    async (entry) => {
      expect(await (await configWith({ radicale_users: { mcptest: entry } })).open().secrets(true)).toEqual(
        {},
      );
    },
  );
});

describe("a new entry", () => {
  it.each<[string, unknown, unknown]>([
    ["radicale_users", { username: "anna@example.org", password: "hunter2" }, LOGIN],
    ["radicale_users", "anna:hunter2", "mcptest:mcptest-r"],
    [
      "radicale_users",
      { url: "https://dav.example/prefix/anna/", secret: "hunter2", timeout: 5 },
      { url: "https://dav.example/prefix/mcptest/", secret: "mcptest-r", timeout: 5 },
    ],
    [
      "ocis_users",
      { dav: "https://files.example/dav/files/anna", password: "hunter2" },
      { dav: "https://files.example/dav/files/mcptest", password: "mcptest-o" },
    ],
    ["joplin_data_api", { port: 41184, token: "hunter2" }, { port: 41186, token: "mcptest-j" }],
    ["mail_roots", ["/home/anna/a", "/home/anna/b"], ["/mail"]],
    ["calendar_paths", ["/anna/private/"], ["/prefix/mcptest/"]],
    ["calendar_paths", [], ["/prefix/mcptest/"]],
  ])("under %s takes its shape from %j", async (section, anna, expected) => {
    const { open, values, text, original } = await configWith({ [section]: { _note: "text", anna } });
    await open().write();
    expect((await values())[section].mcptest).toEqual(expected);
    await open().remove();
    expect(await text()).toBe(original);
  });

  it.each<[string, unknown, unknown]>([
    ["radicale_users", { u: "anna", p: "hunter2" }, { u: "{user}", p: "{password}" }],
    ["radicale_users", { password_file: "/hunter2" }, { password_file: "{password}" }],
    ["ocis_users", { password: "x", drive: "hunter2" }, { password: "{password}", drive: "" }],
    ["ocis_users", { password: "x", id: 7, admin: true }, { password: "{password}", id: "", admin: "" }],
    [
      "ocis_users",
      { password: "x", url: "https://files.example/dav/spaces/hunter2" },
      { password: "{password}", url: "" },
    ],
    ["joplin_data_api", { id: "hunter2" }, { id: "{token}" }],
    ["calendar_paths", ["hunter2"], ["{path}"]],
  ])("under %s is not written beside %j, and the YAML quotes no value", async (section, anna, guess) => {
    const { open, text, original } = await configWith({ [section]: { anna } });
    const { code, message, hint } = await failureOf(open().provisioner.inspect());
    expect([code, await text()]).toEqual(["refused", original]);
    expect(parse(hint.slice(hint.indexOf("\n")))).toEqual({ serverConfig: { shapes: { [section]: guess } } });
    expect(message + hint).not.toContain("hunter2");
    expect(await open({}, { recreating: false }).provisioner.inspect()).toBe("absent");
  });
});

it("a bare string that an older release wrote among objects passes a reset, and recreate corrects it", async () => {
  const { open, values } = await configWith({
    radicale_users: { anna: { username: "anna", password: "hunter2" }, mcptest: "mcptest-r" },
    joplin_data_api: { anna: { url: "http://localhost:1", token: "x", notebook: "Private" } },
  });
  const shapes = { radicale_users: "{password}", joplin_data_api: { url: "{url}", token: "{token}" } };
  await open({ shapes }, ADOPTING).write();
  expect((await open({}, { recreating: false }).provisioner.planAccount()).changes).toEqual([]);
  expect((await open().provisioner.planAccount()).changes).toHaveLength(1);
  await open().write();
  expect((await values()).radicale_users.mcptest).toEqual(LOGIN);
});
