// Counted in requests, since each costs a real oCIS a password hash.
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { encodePath } from "../../../core/support/paths.js";
import type { Account } from "../../../dist/index.js";
import { ALL_OFF, changesOf, Project, SANDBOX_OCIS } from "../../support/project.js";
import { clientsOf } from "../../support/read-back.js";
import { killAfter, NO_COUNTS, watch } from "./watching.js";

const FOLDERS = 160;
const [LIST, MKCOL, PUT] = [/: PROPFIND \/dav\/spaces/, /: MKCOL /, /: PUT \/dav/];
const CONFIG = {
  ...ALL_OFF,
  ocis: SANDBOX_OCIS,
  presets: ["large"],
  counts: { ...NO_COUNTS, folders: FOLDERS },
};

let project: Project;
let account: Account;

const reset = () => watch((options) => account.reset(options));
const drive = () => clientsOf(account).ocis;

beforeAll(async () => {
  project = await Project.create(CONFIG, { generated: false });
});
afterAll(() => project.remove());

test("a killed seeding makes only the folders that are left, and lists few twice", async () => {
  await killAfter(project, "recreate", MKCOL, 100);
  account = await project.open();
  const { count, progress } = await watch((options) => account.recreate(options));
  expect(count(MKCOL)).toBeGreaterThan(0);
  expect(count(MKCOL)).toBeLessThanOrEqual(FOLDERS + 1 - 100);
  expect(count(LIST)).toBeLessThan(1.5 * FOLDERS);
  for (const work of ["listed folders", "changes", "confirmed folders"])
    expect(progress).toContainEqual(expect.stringMatching(`^oCIS: ${work} \\d+ of \\d+, about .+ left$`));
});

test("a run that is killed while it confirms its work does not confirm it all again", async () => {
  await drive().must("DELETE", "large");
  await killAfter(project, "reset", LIST, 110);
  const { report, count } = await reset();
  expect(report.changes).toEqual([]);
  expect(count(LIST)).toBeLessThanOrEqual(FOLDERS + 2 - 100);
});

test("with nothing changed, a reset asks only for the home, the shares and the favourites", async () => {
  expect((await reset()).count(/: [A-Z]+ \//)).toBe(3);
});

test("one changed file costs the listings above it, and none beside it", async () => {
  const { path } = account.manifest.get("large-last-folder-file");
  await drive().must("PUT", path, "damaged");
  const { report, count } = await reset();
  expect([changesOf(report), count(LIST), count(PUT), count(/: GET \/dav/)]).toEqual([
    [`update ${path}`],
    8,
    1,
    0,
  ]);
});

test("changes in many known folders are told of, and so is one request that takes long", async () => {
  const folders = account.manifest.containers("folder").slice(-60);
  for (const { path } of folders) await drive().must("PUT", `${encodePath(path)}/extra`, "x");
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { progress } = await watch(({ reporter }) => {
    const detail = (line: string) => /DELETE .*trash-bin/.test(line) && vi.advanceTimersByTime(60_000);
    return account.reset({ reporter: { ...reporter, detail } });
  }).finally(() => vi.useRealTimers());
  expect(progress).toContainEqual(expect.stringMatching(/^oCIS: listed folders \d+ of \d+, about/));
  expect(progress).toContain("oCIS: changes 60 of 61");
});

test("a new item in the manifest leaves standing what is known of other folders", async () => {
  await project.write("data/files/letter.txt", "Liebe Anna");
  await project.configure({ ...CONFIG, include: "data" });
  account = await project.open();
  const { report, count } = await reset();
  expect([changesOf(report, "ocis"), count(LIST)]).toEqual([["create letter.txt"], 3]);
});

test("a deep verify reads every folder and file, and sees a folder at the very bottom", async () => {
  const added = account.manifest.get("large-deepest-file").path.replace("fund.txt", "added");
  await drive().must("MKCOL", added);
  const { report, count } = await watch((options) => account.verify({ ...options, deep: true }));
  expect([changesOf(report), count(LIST), count(/: GET \/dav/)]).toEqual([
    [`delete ${added}/`],
    FOLDERS + 2,
    account.manifest.ofKind("file").length,
  ]);
});
