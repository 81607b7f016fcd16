import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, readdir, rename, rm } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { Connection } from "../../dist/index.js";
import { freePort } from "../../sandbox/free-port.js";
import { Project } from "../support/project.js";

/** A project in a new temporary folder, which `command` fills with the files of `source`. */
async function derivedFrom(source: Project, ...command: string[]): Promise<Project> {
  const project = await Project.create({}, { generated: false });
  await rm(project.folder, { recursive: true });
  execFileSync(command[0]!, [...command.slice(1), source.folder, project.folder]);
  return project;
}

async function copyOf(source: Project, option = "-a"): Promise<Project> {
  const copy = await derivedFrom(source, "cp", option);
  onTestFinished(() => copy.remove());
  return copy;
}

async function connectionOf(project: Project): Promise<Connection> {
  return JSON.parse((await project.run("env", "--json")).stdout);
}

async function urlsOf(project: Project): Promise<string[]> {
  const { radicale, ocis, joplin } = await connectionOf(project);
  return [radicale.url, ocis.url, joplin.url];
}

async function pidsOf(project: Project): Promise<number[]> {
  return (await (await project.open()).status()).targets.flatMap(({ pid }) => pid ?? []);
}

async function addNotebook(project: Project, title: string): Promise<void> {
  const { url, token } = (await connectionOf(project)).joplin;
  const body = JSON.stringify({ title });
  expect((await fetch(`${url}/folders?token=${token}`, { method: "POST", body })).status).toBe(200);
}

/** Takes out of the state what version 0.1.0 did not write. */
async function asFirstRelease(project: Project): Promise<void> {
  for (const folder of [".mcptest/sandbox", ".mcptest/accounts/mcptest"]) {
    for (const name of (await readdir(project.path(folder))).filter((one) => one.endsWith(".json"))) {
      const { format, port, location, evidence } = JSON.parse(await project.read(`${folder}/${name}`));
      await project.write(`${folder}/${name}`, JSON.stringify({ format, port, location, evidence }));
    }
  }
}

let original: Project;
let urls: string[];

beforeAll(async () => {
  original = await Project.create({
    joplin: { profile: "profile", port: await freePort() },
    mail: { root: "maildir" },
  });
  await original.must("recreate", "--workers", "1");
  urls = await urlsOf(original);
});
afterAll(() => original.remove());

describe("a copy of a project", () => {
  test.each(["-a", "-al"])("made with cp %s has servers, files and locks of its own", async (option) => {
    await using account = await original.open();
    await using turn = await account.beginTest();
    await addNotebook(original, "Only in the original");
    const pids = await pidsOf(original);
    // The worker shares Radicale and oCIS, and has a Joplin of its own.
    expect(new Set(pids).size).toBe(4);
    const copy = await copyOf(original, option);

    expect(await pidsOf(copy)).toEqual([]);
    expect((await copy.must("stop")).changes).toEqual([]);
    expect((await copy.run("verify")).stderr).toContain("Joplin does not run");
    const announced = await urlsOf(copy);
    expect(announced.filter((url) => urls.includes(url))).toEqual([]);

    await copy.must("reset");
    expect(await urlsOf(copy)).toEqual(announced);
    expect(new Set([...pids, ...(await pidsOf(copy))]).size).toBe(8);
    expect(await copy.read("output/config.json")).toContain(announced[0]);
    await addNotebook(copy, "Only in the copy");
    const { stderr, code } = await copy.run("destroy", "--yes");
    expect([code, stderr]).toEqual([0, expect.not.stringContaining(original.folder)]);

    expect(await pidsOf(original)).toEqual(pids);
    expect(await readFile(original.path("profile/database.sqlite"), "latin1")).not.toContain("in the copy");
    original.env = turn.variables;
    onTestFinished(() => void (original.env = {}));
    expect((await original.must("reset")).changes).toMatchObject([{ target: "joplin", action: "delete" }]);
  });

  test("names other ports than an original that is stopped", async () => {
    await original.must("stop");
    const copy = await copyOf(original);
    expect((await urlsOf(copy)).filter((url) => urls.includes(url))).toEqual([]);
    await original.must("reset");
    expect(await urlsOf(original)).toEqual(urls);
  });

  test("of a stopped original of version 0.1.0 keeps off its servers once they run again", async () => {
    await original.must("stop");
    await asFirstRelease(original);
    const copy = await copyOf(original);
    await original.must("reset");
    expect(await urlsOf(original)).toEqual(urls);
    const pids = await pidsOf(original);

    expect((await urlsOf(copy)).filter((url) => urls.includes(url))).toEqual([]);
    expect((await copy.must("stop")).changes).toEqual([]);
    await copy.must("reset", "--only", "joplin,mail");
    expect(await pidsOf(original)).toEqual(pids);
  });
});

describe("a moved project", () => {
  async function expectToWork(): Promise<void> {
    expect((await original.must("reset")).changes).not.toContainEqual(
      expect.objectContaining({ action: "create" }),
    );
    expect(await urlsOf(original)).toEqual(urls);
    expect((await original.must("verify", "--deep")).ok).toBe(true);
  }

  test.each([
    ["on one file system", (source: Project) => derivedFrom(source, "mv")],
    [
      "by copying and deleting, as between file systems",
      (source: Project) => derivedFrom(source, "cp", "-a"),
    ],
  ])("works at once and on the same ports after a move %s", async (_, move) => {
    const [source, pids] = [original, await pidsOf(original)];
    original = await move(source);
    await rm(source.path(".."), { recursive: true });
    await expectToWork();
    expect((await pidsOf(original)).filter((pid) => pids.includes(pid))).toEqual([]);
    expect(existsSync(source.folder)).toBe(false);
  });

  test("works at once after a copy has taken its place", async () => {
    const copy = await copyOf(original);
    await rm(original.folder, { recursive: true });
    await rename(copy.folder, original.folder);
    await copy.configure({});
    await expectToWork();
  });
});
