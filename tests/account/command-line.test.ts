import { readdir, rm, writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { firstMondayOfMonth } from "../../core/manifest/reference-date.js";
import { OperationError } from "../../dist/index.js";
import { ALL_OFF, DATE, Project, changesOf } from "../support/project.js";
import { readTree } from "../support/read-back.js";
import { freePort } from "../support/servers.js";

const MAIL_ONLY = { ...ALL_OFF, mail: { root: "maildir" } };

test.each([
  [[], "no command"],
  [["recreat"], "Did you mean recreate?"],
  [["reset", "--depe"], "Did you mean --deep?"],
  [["recreate", "--only", "radical"], '"radical" is not a target'],
  [["generate", "--date", "2026-02-30"], "is not a date"],
  [["generate", "--preset", "huge"], "huge"],
  [["recreate", "--adopt", "anna"], 'the test user is "mcptest"'],
  [["env"], "not set up yet"],
])("bad usage %j exits with 1 and one JSON object", async (args, message) => {
  await using project = await Project.create(MAIL_ONLY, { generated: false });
  const { code, json, stderr } = await project.run(...args, "--json");
  const error = { code: "usage", message: expect.stringContaining(message), hint: expect.any(String) };
  expect([code, json]).toMatchObject([1, { format: 1, ok: false, changes: [], warnings: [], error }]);
  expect(stderr).toContain(message);
  expect(await readdir(project.folder)).not.toContain("maildir");
});

test("progress goes to stderr, and --quiet leaves both streams empty", async () => {
  await using project = await Project.create(MAIL_ONLY);
  const { stdout, stderr } = await project.run("recreate");
  expect([stdout.includes("Seeding"), stderr]).toEqual([false, "Seeding Maildir\n"]);
  expect(await project.run("recreate", "--quiet")).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

test("a name from the account cannot send escape sequences to the terminal", async () => {
  await using project = await Project.create(MAIL_ONLY);
  await project.must("recreate");
  await project.write("maildir/\x1b[2Jgone", "");
  expect((await project.run("verify")).stdout).toContain("\\u001b[2Jgone");
});

test("generate --check exits with 2 while the output is stale, and writes nothing", async () => {
  await using project = await Project.create(MAIL_ONLY);
  expect((await project.run("generate", "--check")).code).toBe(0);
  await writeFile(project.path("output/fixtures/stray"), "");
  const before = await readTree(project.folder);
  const { code, json } = await project.run("generate", "--check", "--json");
  expect([code, changesOf(json)]).toEqual([2, ["delete fixtures/stray"]]);
  expect(await readTree(project.folder)).toEqual(before);
  await project.must("generate");
  expect((await project.run("generate", "--check")).code).toBe(0);
});

test("a date that an option gave stays, however old it is", async () => {
  await using project = await Project.create({ ...MAIL_ONLY, date: undefined });
  expect((await project.must("generate", "--date", "2020-01-06")).warnings).toEqual([]);
  const { changes, warnings } = await project.must("generate");
  expect([changes, warnings]).toEqual([[], []]);
});

test.each([
  ["2026-12-25", "2026-12-07"],
  ["2027-02-28", "2027-02-01"],
  ["2026-11-01", "2026-11-02"],
])("on %s the default date is %s", (today, monday) => {
  expect(firstMondayOfMonth(new Date(`${today}T12:00`))).toBe(monday);
});

test("reset completes a partial manifest, and does not empty the account for it", async () => {
  await using project = await Project.create({ ...MAIL_ONLY, radicale: {} });
  await project.must("recreate", "--only", "mail");
  await rm(project.path("output"), { recursive: true });
  await project.must("generate", "--only", "radicale");
  expect(await project.run("verify", "--only", "mail")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("The fixtures are out of date"),
  });
  expect(changesOf(await project.must("reset", "--only", "mail"), "mail")).toEqual([]);
  expect((await project.open()).manifest.ofKind("event")).not.toEqual([]);
});

test("the API reports, throws with the report, and names what is missing", async () => {
  const radicale = { url: `http://127.0.0.1:${await freePort()}`, htpasswd: "users" };
  await using project = await Project.create({ ...MAIL_ONLY, radicale });
  await project.write("users", "");
  await using account = await project.open();
  expect(() => account.connection).toThrow("not set up yet");

  const error = await account.recreate().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(OperationError);
  expect([error.exitCode, error.report.targets]).toMatchObject([
    4,
    [{ status: "failed" }, { status: "untouched" }],
  ]);

  await account.recreate({ only: ["mail"] });
  expect(account.connection.mail.root).toBe(project.path("maildir"));
  expect(() => account.connection.radicale).toThrow("no radicale backend");
  expect(account.manifest.referenceDate).toBe(DATE);
  expect(account.manifest.get("scanned-pdf").expect).toMatchObject({ textLayer: false });
});
