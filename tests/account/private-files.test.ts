// No copy of a user's file is more readable than that file. Each test builds on the one before.
import { chmod, lstat, readdir, readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ALL_OFF, Project } from "../support/project.js";

const SECRET = "Diagnosedachs";
let project: Project;

/** The files that name or quote the secret, each with whether others may read it. */
async function copies(): Promise<Record<string, boolean>> {
  const found: Record<string, boolean> = {};
  for (const path of await readdir(project.folder, { recursive: true })) {
    const stats = await lstat(project.path(path));
    if (/^(data|\.mcptest)\//.test(path) || !stats.isFile()) continue;
    if ((await readFile(project.path(path))).includes(SECRET)) found[path] = (stats.mode & 0o044) !== 0;
  }
  return found;
}
const readable = async () =>
  Object.entries(await copies()).flatMap(([path, isOpen]) => (isOpen ? [path] : []));

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, mail: { root: "maildir" }, ocis: {}, include: "data" });
  await project.write(`data/files/health/${SECRET}.txt`, SECRET);
  await project.write("data/mail/own/INBOX/a.eml", `Subject: ${SECRET}\n\n${SECRET}\n`);
  await project.write("data/mail/own/INBOX/open.eml", "Subject: Open\n\nFor all\n");
  await project.must("recreate");
});
afterAll(() => project.remove());

test("copies of files that all may read are as readable as ours", async () => {
  expect(await readable()).toEqual(expect.arrayContaining(["output/manifest.json", "output/index.html"]));
  expect(Object.values(await copies())).not.toContain(false);
});

test("once a file or its folder is private, a reset makes every copy private, and no other", async () => {
  const all = await readable();
  await chmod(project.path("data/files/health"), 0o700);
  await chmod(project.path("data/mail/own/INBOX/a.eml"), 0o640);
  await project.must("reset");
  expect([Object.keys(await copies()), await readable()]).toEqual([all, []]);
  const modeOf = async (path: string) => (await lstat(project.path(path))).mode & 0o044;
  expect([await modeOf("output/fixtures"), await modeOf("output/fixtures/mail/own/INBOX/open.eml")]).toEqual([
    0, 0o044,
  ]);
  expect((await project.must("generate")).changes).toEqual([]);
});

test("copies open up again with their source, and a private folder above counts too", async () => {
  await chmod(project.path("data/files/health"), 0o755);
  await chmod(project.path("data/mail/own/INBOX/a.eml"), 0o644);
  await project.must("reset");
  expect(Object.values(await copies())).not.toContain(false);
  await chmod(project.folder, 0o750);
  await project.must("reset");
  expect(await readable()).toEqual([]);
});

test("destroy removes every copy, once no target has the account", async () => {
  await project.must("destroy", "--yes", "--only", "mail");
  expect(Object.keys(await copies())).toContain("output/manifest.json");
  await project.must("destroy", "--yes");
  expect(await copies()).toEqual({});
});
