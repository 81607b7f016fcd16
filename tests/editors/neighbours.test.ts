import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { failureOf, scratch } from "../core/support.js";
import { configWith } from "./support.js";

const refusal = { code: "refused", message: expect.stringContaining("another user's") };

it.each<[string, unknown]>([
  ["mail_roots", "maildir"],
  ["mail_roots", { root: "maildir" }],
  ["mail_roots", "maildir:maildir/home"],
  ["mail_roots", ["profile"]],
  ["joplin_data_api", { url: "http://localhost:1", token: "x", profile: "profile" }],
  ["joplin_data_api", { port: 41186, token: "x" }],
  ["joplin_data_api", "http://[::1]:41186?token=x"],
  ["joplin_data_api", { url: "localhost:41186", token: "x" }],
  ["radicale_users", { username: "mcptest", password: "x" }],
  ["calendar_paths", ["/prefix/anna/", "/prefix/mcptest/family/"]],
])(
  "what another user has under %s as %j is not adopted, whichever targets are chosen",
  async (section, anna) => {
    const { open, folder } = await configWith({ [section]: { anna } });
    const addresses = {
      mail: join(folder, "maildir"),
      joplin: "http://127.0.0.1:41186",
      radicale: "https://dav.example/prefix",
    };
    const { provisioner, guard } = open({ addresses, profile: join(folder, "profile") }, { adopting: true });
    expect([await failureOf(provisioner.inspect()), await failureOf(guard())]).toMatchObject([
      refusal,
      refusal,
    ]);
  },
);

it("another user's stopped Joplin is known by its token", async () => {
  const profile = await scratch({ "settings.json": '{"api.token": "hers"}' });
  const { open } = await configWith({
    joplin_data_api: { anna: { url: "http://localhost:1", token: "hers" } },
  });
  expect(await failureOf(open({ profile }, { adopting: true }).guard())).toMatchObject(refusal);
});

describe("a run that leaves config.json alone", () => {
  it("sets up no account under a name that is somebody's there, unless it adopts", async () => {
    const { open } = await configWith({ mail_roots: { mcptest: "/mail" } });
    expect((await failureOf(open().guard())).hint).toContain("--adopt mcptest");
    await expect(open({}, { adopting: true }).guard()).resolves.toBeUndefined();
  });

  it.each<[string, unknown]>([
    ["mail_roots", "/home/anna/Maildir"],
    ["joplin_data_api", { url: "http://localhost:41184", token: "x" }],
    ["radicale_users", { username: "anna", password: "x" }],
    ["calendar_paths", ["/prefix/anna/"]],
  ])("stops where our entry under %s leads to another user", async (section, anna) => {
    const { open, path, values } = await configWith({ [section]: { anna } });
    await open().write();
    const { guard } = open({}, { recreating: false });
    await guard();
    await writeFile(path, JSON.stringify({ ...(await values()), [section]: { anna, mcptest: anna } }));
    expect(await failureOf(guard())).toMatchObject(refusal);
  });
});
