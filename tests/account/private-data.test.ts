// What a program gives to openAccount belongs to that object alone.
import { readdir, utimes } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openAccount, type OpenOptions } from "../../dist/index.js";
import { mail } from "../../dist/seeds/public.js";
import { ALL_OFF, changesOf, Project } from "../support/project.js";
import { readTree } from "../support/read-back.js";

const MINE = "own/INBOX/cur/1767225600.mine.mcptest:2,";
const person = { name: "A", address: "a@example.org" };
const own = (subject: string) => ({
  exclude: ["reply-mail"],
  seeds: [
    mail("mine", "own/INBOX", {
      ...{ about: "", flags: "", date: "2026-01-01T00:00:00Z" },
      ...{ from: person, to: [person], subject, paragraphs: [] },
    }),
  ],
});

let project: Project;
const open = (options: OpenOptions = {}) => openAccount({ config: project.path("mcptest.yaml"), ...options });
const sharedOutput = () => readTree(project.path("output"), { skip: /^\.private/ });

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, mail: { root: "maildir" } });
  await project.must("recreate", "--workers", "1");
});
afterAll(() => project.remove());

test("its reset seeds them and leaves the shared fixtures alone, and anybody else's goes by the config", async () => {
  const before = await sharedOutput();
  const account = await open(own("First"));
  const { changes } = await account.reset();
  expect(await project.read(`maildir/${MINE}`)).toContain("Subject: First");
  expect(await readdir(project.path("maildir/mcp-test-mail/Sent/cur"))).toEqual([]);
  expect(changes.filter(({ item }) => item.startsWith("fixtures/files"))).toEqual([]);
  expect(await sharedOutput()).toEqual(before);
  expect((await account.verify()).ok).toBe(true);

  const worker = await open({ worker: 1 });
  expect((await worker.reset()).changes).toEqual([]);
  expect(worker.manifest.items.map(({ id }) => id)).not.toContain("mine");
  expect(changesOf(await project.must("reset"))).toEqual([
    expect.stringMatching(/^create .*Sent/),
    "delete own/",
  ]);
});

test("two objects keep their own answer keys, and a later one finds its fixtures made", async () => {
  const [first, second] = [await open(own("First")), await open(own("Second"))];
  await second.reset();
  expect((await first.manifest.read(first.manifest.get("mine"))).toString()).toContain("Subject: First");
  expect(second.connection.manifest).not.toBe(first.connection.manifest);
  expect(changesOf(await first.reset())).toEqual([`update ${MINE}`]);
});

test("the workers that such an object makes go by the config", async () => {
  await (await open(own("First"))).recreate({ workers: 2 });
  expect(await readdir(project.path("maildir-w2"))).not.toContain("own");
});

test("it follows the presets of the config's manifest, and keeps its own to itself", async () => {
  const account = await open({ exclude: ["reply-mail"] });
  await account.reset({ presets: ["base", "quirks"], only: ["mail"] });
  await account.reset();
  expect([account.manifest.presets, (await open()).manifest.presets]).toEqual([["base", "quirks"], ["base"]]);
});

test("fixtures that nobody has used for a day are removed, and destroy removes the rest", async () => {
  const folder = project.path("output/.private/mcptest");
  for (const name of await readdir(folder)) await utimes(`${folder}/${name}`, 1, 1);
  await (await open(own("First"))).reset();
  await (await open(own("Third"))).reset();
  expect(await readdir(folder)).toHaveLength(2);
  await project.must("destroy", "--yes");
  expect(await readdir(project.path("output"))).not.toContain(".private");
});

test("an error of openAccount keeps its cause", async () => {
  await project.write("a-file", "");
  await expect(open({ config: project.path("a-file/mcptest.yaml") })).rejects.toMatchObject({
    cause: { code: "ENOTDIR" },
  });
});
