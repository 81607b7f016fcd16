import { readdir, stat, utimes, writeFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../../dist/index.js";
import { ALL_OFF, changesOf, Project } from "../../support/project.js";
import { killAfter, NO_COUNTS, watch } from "./watching.js";

const MAILS = 1000;
const [READ, WRITE] = [/Maildir: read /, /Maildir: write /];

let project: Project;
let account: Account;

beforeAll(async () => {
  const config = { mail: { root: "maildir" }, presets: ["large"], counts: { ...NO_COUNTS, mails: MAILS } };
  project = await Project.create({ ...ALL_OFF, ...config }, { generated: false });
});
afterAll(() => project.remove());

test("a killed seeding writes only the mails that are left, and leaves no half-written one", async () => {
  await killAfter(project, "recreate", WRITE, 300);
  account = await project.open();
  const { count, progress } = await watch((options) => account.recreate(options));
  expect(count(WRITE)).toBeGreaterThan(0);
  expect(count(WRITE)).toBeLessThan(MAILS - 250);
  expect(progress).toContainEqual(
    expect.stringMatching(/^Maildir: written files \d+ of \d+, about .+ left$/),
  );
  const names = await readdir(project.path("maildir"), { recursive: true });
  expect(names.filter((name) => /\/(cur|new|tmp)\//.test(name)).sort()).toEqual(
    account.manifest
      .ofKind("mail")
      .map(({ path }) => path)
      .sort(),
  );
});

test("a reset reads no mail that is unchanged, and a deep verify reads all", async () => {
  expect((await watch((options) => account.reset(options))).count(/Maildir: /)).toBe(0);

  const { path } = account.manifest.ofKind("mail").findLast(({ size }) => size > 0)!;
  const location = project.path("maildir", path);
  const { size, mtime } = await stat(location);
  await writeFile(location, Buffer.alloc(size, "x"));
  await utimes(location, mtime, mtime);
  const { report, count } = await watch((options) => account.reset(options));
  expect([changesOf(report), count(READ), count(WRITE)]).toEqual([[`update ${path}`], 2, 1]);

  const deep = await watch((options) => account.verify({ ...options, deep: true }));
  expect([deep.report.changes, deep.count(READ)]).toEqual([[], MAILS]);
});

test("the removal of a large folder tells how far it has come", async () => {
  for (let index = 0; index < 100; index++) await project.write(`maildir/extra/INBOX/cur/${index}`, "x");
  const { report, progress } = await watch((options) => account.reset(options));
  expect(changesOf(report)).toEqual(["delete extra/"]);
  expect(progress).toContainEqual(
    expect.stringMatching(/^Maildir: removed files \d+ of 100, about .+ left$/),
  );
});
