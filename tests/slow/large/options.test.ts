import { readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { event } from "../../support/clients.js";
import { ALL_OFF, changesOf, Project } from "../../support/project.js";
import { startRadicale } from "../../support/servers.js";

const FEW = { events: 8, calendars: 1, contacts: 4, folders: 0, mails: 0, notes: 0 };

test("`large` on a server of the user's is refused before any write, until the load is allowed", async () => {
  await using server = await startRadicale();
  await using project = await Project.create({ ...ALL_OFF, radicale: server.config, counts: FEW });
  const before = await readFile(server.config.htpasswd, "utf8");
  const refused = await project.run("recreate", "--preset", "large");
  expect([refused.code, refused.stderr]).toEqual([3, expect.stringContaining("--allow-load")]);
  expect(await readFile(server.config.htpasswd, "utf8")).toBe(before);
  await project.must("recreate", "--preset", "large", "--dry-run");

  await project.must("recreate");
  expect((await project.run("reset", "--preset", "base,large")).code).toBe(3);
  expect((await project.must("verify")).changes).toEqual([]);
  expect(
    (await project.must("reset", "--preset", "base,large", "--allow-load")).changes.length,
  ).toBeGreaterThan(12);
  expect((await project.must("reset")).changes).toEqual([]);
  // Generating again is no load on the server.
  await rm(project.path("output/manifest.json"));
  expect(changesOf(await project.must("reset", "--preset", "base,large"), "radicale")).toEqual([]);
});

test("`recreate` also needs the load allowed to delete many items", async () => {
  await using server = await startRadicale();
  await using project = await Project.create({ ...ALL_OFF, radicale: server.config });
  await project.must("recreate");
  const calendar = join(server.storageOf("mcptest"), "calendar-test");
  for (let index = 0; index <= 500; index++)
    await writeFile(join(calendar, `extra-${index}.ics`), event(`extra-${index}`));
  const refused = await project.run("recreate");
  expect([refused.code, refused.stderr]).toEqual([3, expect.stringContaining("--allow-load")]);
  expect((await readdir(calendar)).filter((name) => name.startsWith("extra-"))).toHaveLength(501);
});

test("the scale multiplies the counts, and stays until it is changed", async () => {
  await using project = await Project.create({ ...ALL_OFF, counts: FEW }, { generated: false });
  const after = async (...options: string[]) => {
    await project.must("generate", ...options);
    const { manifest } = await project.open();
    return [manifest.data.scale, manifest.ofKind("contact").length, manifest.ofKind("mail").length];
  };
  expect(await after("--preset", "large", "--scale", "2.5")).toEqual([2.5, 10, 0]);
  expect(await after()).toEqual([2.5, 10, 0]);
  expect(await after("--scale", "1")).toEqual([1, 4, 0]);
});

test.for([
  [{}, "10.01", /60060 events, and the limit is 60000/],
  [{ counts: { notes: 51_001 } }, "1", /counts.notes.*from 0 to 51000/],
  [{}, "0", /--scale takes a number above 0/],
  [{}, "1e9", /--scale takes a number above 0/],
] as const)("%o at scale %s is refused, and nothing is written", async ([config, scale, message]) => {
  await using project = await Project.create({ ...ALL_OFF, ...config }, { generated: false });
  const { code, stderr } = await project.run("generate", "--preset", "large", "--scale", scale);
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  await expect(project.read("output/.gitignore")).rejects.toThrow("ENOENT");
});
