import { execFileSync } from "node:child_process";
import { readFile, readdir, rm } from "node:fs/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { ALL_OFF, Project } from "../support/project.js";

const withMailIn = (root: string) => ({ ...ALL_OFF, mail: { root } });
const RECORD = ".mcptest/accounts/mcptest/mail.json";

async function seeded(root: string, version: string): Promise<Project> {
  const project = await Project.create(withMailIn(root));
  onTestFinished(() => rm(project.path(".."), { recursive: true, force: true }));
  await project.must("recreate");
  if (version === "0.1.0")
    await project.write(
      RECORD,
      JSON.stringify({ ...JSON.parse(await project.read(RECORD)), state: undefined }),
    );
  return project;
}

async function copyOf(source: Project): Promise<Project> {
  const copy = await Project.create({}, { generated: false });
  onTestFinished(() => copy.remove());
  execFileSync("cp", ["-a", `${source.folder}/.`, copy.folder]);
  return copy;
}

describe.each(["this version", "0.1.0"])("a Maildir within a project that %s has seeded", (version) => {
  test("is not left behind by a copy's destroy, and stays the original's", async () => {
    const original = await seeded("data/mail", version);
    const copy = await copyOf(original);
    expect((await copy.must("reset")).changes).toEqual([]);
    expect((await copy.must("destroy", "--yes")).warnings).toEqual([]);
    expect(await readdir(copy.path("data"))).toEqual([]);
    expect((await original.must("verify", "--deep")).ok).toBe(true);
  });

  test("is ours after a move, but not somebody else's folder in its place", async () => {
    const original = await seeded("data/mail", version);
    const [moved, usurped] = [await copyOf(original), await copyOf(original)];
    await rm(original.path(".."), { recursive: true });
    expect((await moved.must("verify")).ok).toBe(true);

    await rm(usurped.path("data/mail"), { recursive: true });
    await usurped.write("data/mail/cur/letter", "Real mail");
    for (const command of [["reset"], ["recreate"], ["destroy", "--yes"]])
      expect((await usurped.run(...command)).stderr).toMatch(/mark/);
    expect(await readdir(usurped.path("data/mail"), { recursive: true })).toEqual(["cur", "cur/letter"]);
    expect(await readFile(usurped.path("data/mail/cur/letter"), "utf8")).toBe("Real mail");
  });
});

test("a copy that is given a Maildir of its own does not send the user to destroy the original's", async () => {
  const original = await seeded("../mail", "this version");
  const copy = await copyOf(original);
  await copy.configure(withMailIn("own"));
  expect((await copy.must("recreate")).warnings).toEqual([]);

  await original.configure(withMailIn("other"));
  expect((await original.must("recreate")).warnings).toEqual([
    expect.stringContaining(original.path("../mail")),
  ]);
});
