import { existsSync } from "node:fs";
import { mkdir, readdir, symlink } from "node:fs/promises";
import { expect, test } from "vitest";
import { ALL_OFF, Project } from "../../support/project.js";
import { readTree } from "../../support/read-back.js";
import { freePort } from "../../support/servers.js";

const MAIL = { ...ALL_OFF, mail: { root: "maildir" } };
const withoutState = (project: Project) => readTree(project.folder, { exact: true, skip: /^\.mcptest$/ });

test.each([
  ["a mail root", MAIL, ["recreate", "destroy"]],
  ["an output folder", { ...ALL_OFF, output: "maildir" }, ["recreate", "generate", "reset", "destroy"]],
  ["a state folder", { ...ALL_OFF, state: "maildir" }, ["recreate", "reset", "destroy"]],
  ["a credentials file", { ...ALL_OFF, credentials: "maildir/fixtures/letter" }, ["recreate", "destroy"]],
])("%s that holds somebody's files is refused", async (_, config, commands) => {
  await using project = await Project.create(config);
  await project.write("maildir/fixtures/letter", "Liebe Anna");
  const before = await withoutState(project);
  for (const command of commands) expect((await project.run(command)).code, command).toBe(3);
  expect(await withoutState(project)).toEqual(before);
});

test("another test user's mail root is refused", async () => {
  await using project = await Project.create(MAIL);
  await project.must("recreate");
  await project.configure({ ...MAIL, user: "other" });
  expect((await project.run("recreate")).code).toBe(3);
});

test("an empty folder is free to take, and destroy leaves it there", async () => {
  await using project = await Project.create(MAIL);
  await mkdir(project.path("maildir"));
  await project.must("recreate");
  await project.must("destroy", "--yes");
  expect(await readdir(project.path("maildir"))).toEqual([]);
});

test("folders that overlap through a symlink are refused before anything is written", async () => {
  await using project = await Project.create(
    { ...MAIL, joplin: { profile: "link/profile" } },
    { generated: false },
  );
  await mkdir(project.path("maildir"));
  await symlink("maildir", project.path("link"));
  const { code, stderr } = await project.run("recreate");
  expect([code, stderr]).toEqual([3, expect.stringContaining("overlaps")]);
  expect((await readdir(project.folder)).sort()).toEqual(["link", "maildir", "mcptest.yaml"]);
});

test("all problems are reported at once, and a refusal decides the exit code", async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  const servers = { radicale: { url, htpasswd: "missing" }, ocis: { url, admin: { password: "x" } } };
  await using project = await Project.create({ ...MAIL, ...servers, serverConfig: { file: "config.json" } });
  await project.write("maildir/letter", "Liebe Anna");
  await project.write("config.json", '{\n"user_aliases": {"test": "anna"}}');
  const before = await withoutState(project);
  const { code, json, stderr } = await project.run("recreate", "--json");
  expect([code, json.targets.map(({ error }) => error?.code)]).toEqual([
    3,
    ["config", "unreachable", "refused", "refused"],
  ]);
  for (const { error } of json.targets) expect(stderr).toContain(`${error!.message}\n${error!.hint}`);
  expect(await withoutState(project)).toEqual(before);
});

test("destroy without a terminal or --yes shows its plan and removes nothing", async () => {
  await using project = await Project.create(MAIL);
  await project.must("recreate");
  const before = await readTree(project.folder);
  const { code, stderr } = await project.run("destroy");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/delete +mail root[^]*--yes/)]);
  expect((await project.must("destroy", "--dry-run")).changes).toEqual([
    { target: "mail", action: "delete", item: "mail root" },
  ]);
  expect(await readTree(project.folder)).toEqual(before);
});

test("a dry run of destroy writes nothing where nothing exists", async () => {
  await using project = await Project.create({}, { generated: false });
  expect((await project.must("destroy", "--dry-run")).changes).toEqual([]);
  expect(await readdir(project.folder)).toEqual(["mcptest.yaml"]);
});

test.each([
  ["mail root", { mail_roots: { anna: "maildir/anna" } }],
  ["Joplin port", { joplin_data_api: { anna: { url: "http://localhost:20001", token: "x" } } }],
])("another user's %s in config.json is refused, even with --adopt", async (_, neighbours) => {
  const joplin = { profile: "profile", port: 20001 };
  await using project = await Project.create({ ...MAIL, joplin, serverConfig: { file: "config.json" } });
  await project.write("config.json", JSON.stringify(neighbours));
  const { code, json } = await project.run("recreate", "--adopt", "mcptest", "--json");
  expect([code, json.targets.at(-1)?.error?.message]).toEqual([3, expect.stringContaining("another user's")]);
});

test("no test runs while an alias or an entry leads to a real user", async () => {
  await using project = await Project.create({
    ...MAIL,
    serverConfig: { file: "config.json", aliasFile: "common.py" },
  });
  await project.write("common.py", "USER_ALIASES = {}\n");
  await project.must("recreate");
  const written = await project.read("config.json");
  await project.write("config.json", written.replace(project.path("maildir"), "/home/anna/Maildir"));
  expect((await project.run("verify")).code).toBe(2);
  await project.must("reset");
  expect(await project.read("config.json")).toBe(written);

  await project.write("common.py", 'USER_ALIASES = {"test": "anna"}\n');
  expect(await project.run("exec", "--", "echo", "ran")).toMatchObject({ code: 3, stdout: "" });
});

test("an account is not ready while its alias is missing or cannot be confirmed", async () => {
  await using project = await Project.create({ ...MAIL, serverConfig: { aliasFile: "common.py" } });
  const codeOf = async (...args: string[]) => (await project.run(...args)).code;
  await project.write("common.py", 'BASE = {"test": "anna"}\nUSER_ALIASES = {**BASE}\n');
  expect(await project.run("recreate")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('\nUSER_ALIASES["test"] = "mcptest"'),
  });
  expect(await codeOf("verify")).toBe(2);
  expect(await project.run("exec", "--", "echo", "ran")).toMatchObject({ code: 1, stdout: "" });

  await project.write("common.py", "USER_ALIASES = {}\n");
  expect(await codeOf("verify")).toBe(2);
  expect((await project.must("reset")).warnings).toEqual([expect.stringMatching(/common\.py .* restart/)]);
  expect(await codeOf("verify")).toBe(0);

  await project.write("common.py", "USER_ALIASES = load()\n");
  expect(await codeOf("destroy", "--yes")).toBe(0);
});

test("a shape that cannot be told stops recreate before any write, until its YAML is pasted", async () => {
  await using project = await Project.create(MAIL);
  const config = await project.read("mcptest.yaml");
  const withFile = (yaml: string) =>
    project.write(
      "mcptest.yaml",
      `${config.replace("serverConfig: false\n", "")}${yaml}\n  file: config.json\n`,
    );
  await project.write("config.json", '{"mail_roots": {"anna": {"work": "/srv/anna"}}}');
  await withFile("serverConfig:");
  const { code, stderr } = await project.run("recreate");
  expect([code, existsSync(project.path("maildir"))]).toEqual([3, false]);
  await withFile(/^serverConfig:(\n .*)+/m.exec(stderr)![0]);
  await project.must("recreate");
  expect(JSON.parse(await project.read("config.json")).mail_roots.mcptest).toEqual({
    work: project.path("maildir"),
  });
});

test("an account that the config no longer names is not forgotten in silence", async () => {
  await using project = await Project.create(MAIL);
  await project.must("recreate");
  const elsewhere = { ...MAIL, mail: { root: "elsewhere" } };
  for (const config of [ALL_OFF, elsewhere, elsewhere]) {
    await project.configure(config);
    expect(await project.run("destroy", "--yes")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(project.path("maildir")),
    });
  }
});

test("destroy asks also when workers' accounts lie on a stopped sandbox server", async () => {
  await using project = await Project.create({ ...ALL_OFF, ocis: {} });
  await project.must("recreate", "--workers", "1");
  await project.must("stop");
  expect((await project.run("destroy")).code).toBe(1);
  expect((await project.must("reset")).changes).toEqual([]);
});
