import { spawnSync } from "node:child_process";
import { cp, readFile, readdir, rename, rm, symlink, writeFile } from "node:fs/promises";
import loadSqlite from "sql.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isListening } from "../../../core/support/port.js";
import { joplinEnvironment, unitCommands } from "../../../provisioners/joplin/settings.js";
import { searchNotes } from "../../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../../support/project.js";
import { clientsOf, readJoplin, readTree } from "../../support/read-back.js";
import { freePort, joplinCommand, serveProfile, startHandMadeJoplin } from "../../support/servers.js";
import { systemdAnalyze } from "../../support/tools.js";

async function expectRefusal(project: Project, args: string[], cause: string): Promise<void> {
  const { code, stderr } = await project.run(...args);
  expect([code, stderr]).toEqual([3, expect.stringContaining(cause)]);
}

describe("beside a profile that a person made", () => {
  let home: Project;
  let real: Awaited<ReturnType<typeof startHandMadeJoplin>>;
  beforeAll(async () => {
    home = await Project.create(ALL_OFF, { generated: false });
    // Copies are made of one that is stopped, since a running Joplin writes to its database now and then.
    const first = await startHandMadeJoplin(home.path("real"));
    await first[Symbol.asyncDispose]();
    await cp(home.path("real"), home.path("stopped"), { recursive: true });
    real = { ...first, ...(await serveProfile(home.path("real"), first.port)) };
  });
  afterAll(async () => {
    await real[Symbol.asyncDispose]();
    await home.remove();
  });

  async function projectWithCopy(joplin: object = {}): Promise<Project> {
    const project = await Project.create({
      ...ALL_OFF,
      joplin: { profile: "profile", port: await freePort(), ...joplin },
    });
    await cp(home.path("stopped"), project.path("profile"), { recursive: true });
    return project;
  }

  test("the profile is refused, and adopted only with the user's own Joplin", async () => {
    await using project = await projectWithCopy();
    const before = await readTree(project.path("profile"), { exact: true });
    await expectRefusal(project, ["recreate"], "not marked as mcptest's");
    await expectRefusal(project, ["recreate", "--adopt", "mcptest"], "joplin.command");
    expect(await readTree(project.path("profile"), { exact: true })).toEqual(before);
  });

  test.each([
    ["a sync target in its settings", undefined],
    ["a sync target in its database", "INSERT INTO settings VALUES ('sync.target', '6')"],
    [
      "items from an earlier sync",
      "INSERT INTO sync_items (sync_target, item_type, item_id) VALUES (6, 1, 'x')",
    ],
  ])("a profile with %s is refused even with --adopt", async (_, statement) => {
    await using project = await projectWithCopy({ command: await joplinCommand() });
    if (statement) {
      const database = new (await loadSqlite()).Database(
        await readFile(project.path("profile/database.sqlite")),
      );
      await writeFile(project.path("profile/database.sqlite"), database.run(statement).export());
    } else await project.write("profile/settings.json", '\uFEFF{"sync.target": 6}');
    const before = await readTree(project.path("profile"), { exact: true });
    await expectRefusal(project, ["recreate", "--adopt", "mcptest"], "may hold real notes");
    expect(await readTree(project.path("profile"), { exact: true })).toEqual(before);
  });

  test("a profile whose attachments lie behind a symlink is not adopted, since the copy would lack them", async () => {
    await using project = await projectWithCopy({ command: await joplinCommand() });
    await rename(project.path("profile/resources"), project.path("elsewhere"));
    await symlink(project.path("elsewhere"), project.path("profile/resources"));
    await expectRefusal(project, ["recreate", "--adopt", "mcptest"], "is a symlink");
  });

  test("a profile among other files is not adopted", async () => {
    await using project = await projectWithCopy({ command: await joplinCommand() });
    await project.write("profile/Documents/letter.txt", "Liebe Anna");
    await expectRefusal(project, ["recreate", "--adopt", "mcptest"], '"Documents" is no part of one');
  });

  test("its port is refused, also for a copy of it that has the same token", async () => {
    const before = await readJoplin(real.client);
    await using project = await projectWithCopy({ port: real.port, command: await joplinCommand() });
    await expectRefusal(project, ["recreate", "--adopt", "mcptest"], `Port ${real.port} is held`);
    await rm(project.path("profile"), { recursive: true });
    await expectRefusal(project, ["recreate"], `Port ${real.port} is held`);
    await project.must("stop");
    expect(await readJoplin(real.client)).toEqual(before);
  });
});

describe("with run: external", () => {
  let project: Project;
  let port: number;
  let profile: string;
  let warnings: readonly string[];
  beforeAll(async () => {
    port = await freePort();
    project = await Project.create({
      ...ALL_OFF,
      joplin: { profile: '100% "my" $notes', port, run: "external" },
    });
    profile = project.path('100% "my" $notes');
    ({ warnings } = await project.must("recreate"));
  });
  afterAll(() => project.remove());

  test("the port is left free, and the commands for the unit are given", async () => {
    expect(await isListening(port)).toBe(false);
    expect(warnings).toEqual([
      expect.stringMatching(/install .*--backup=numbered .*systemctl restart joplin-cli-mcptest\.service/),
    ]);
    expect((await project.run("reset")).code).toBe(4);
    expect((await project.must("recreate")).changes).toEqual([]);
  });

  test("the unit keeps the profile's name as text", async () => {
    const unit = `${profile}/joplin-cli-mcptest.service`;
    expect(await readFile(unit, "utf8")).toContain(`"--profile" "${project.folder}/100%% \\"my\\" $$notes"`);
  });

  // Declared only where systemd and GNU's `install` exist, so that no other system reports them as passed.
  if (process.platform === "linux")
    describe("under systemd", () => {
      test("systemd accepts the unit", async () => {
        const unit = `${profile}/joplin-cli-mcptest.service`;
        const { status, stdout, stderr, error } = spawnSync(await systemdAnalyze(), ["verify", unit], {
          encoding: "utf8",
        });
        expect({ status, said: stdout + stderr, error }).toEqual({ status: 0, said: "", error: undefined });
      });

      test("the commands keep a copy of the old unit, also when run twice", async () => {
        const unit = "joplin-cli-mcptest.service";
        await project.write(`units/${unit}`, "hand-made");
        const commands = unitCommands(profile, "mcptest").replace("/etc/systemd/system/", "units/");
        const script = `sudo() { "$@"; }; systemctl() { echo "$1"; }; ${commands} && ${commands}`;
        const { stdout } = spawnSync("bash", ["-c", script], { cwd: project.folder, encoding: "utf8" });
        expect(stdout).toBe("daemon-reload\nenable\nrestart\n".repeat(2));
        expect(await readdir(project.path("units"))).toEqual([unit, `${unit}.~1~`]);
        expect(await project.read(`units/${unit}.~1~`)).toBe("hand-made");
        expect(await project.read(`units/${unit}`)).toContain("Written by mcptest");
      });
    });

  test("started as the unit starts it, search is current and mcptest does not stop it", async () => {
    await using server = await serveProfile(profile, port, joplinEnvironment(profile));
    const account = await project.open();
    const { joplin } = clientsOf(account);
    const { id } = (await joplin.must("POST", "notes", { title: "fresh", body: "freshword" })).json;
    expect(await searchNotes(joplin, "freshword")).toEqual([id]);
    expect(await account.recreate()).toMatchObject({ changes: [{ item: "note fresh" }], warnings: [] });
    expect((await account.stop()).changes).toEqual([]);
    await expectRefusal(project, ["destroy", "--yes"], "did not start");
    expect(process.kill(server.pid, 0)).toBe(true);
  });

  test("started plainly, it is repaired with a warning that search is stale", async () => {
    await using _server = await serveProfile(profile, port);
    await clientsOf(await project.open()).joplin.must("POST", "notes", { title: "fresh" });
    const report = await project.must("reset");
    expect([changesOf(report), report.warnings]).toEqual([
      ["delete note fresh"],
      [expect.stringMatching(/search is stale.* systemctl restart /)],
    ]);
  });

  test("a copy of our profile on our port is not taken for ours", async () => {
    await cp(profile, project.path("copy"), { recursive: true });
    await using _server = await serveProfile(
      project.path("copy"),
      port,
      joplinEnvironment(project.path("copy")),
    );
    await expectRefusal(project, ["reset"], `Port ${port} is held`);
  });

  test("our own profile is refused once somebody has set it to synchronise", async () => {
    const settings = JSON.parse(await readFile(`${profile}/settings.json`, "utf8"));
    await writeFile(`${profile}/settings.json`, JSON.stringify({ ...settings, "sync.target": 2 }));
    for (const command of [["recreate"], ["destroy", "--yes"]])
      await expectRefusal(project, command, "sync.target is 2");
  });
});

test("our own profile is rebuilt when its database is damaged, and stopped when the config has moved on", async () => {
  const port = await freePort();
  await using project = await Project.create({ ...ALL_OFF, joplin: { profile: "first", port } });
  await project.must("recreate");
  await project.configure({ ...ALL_OFF, joplin: { profile: "second", port } });
  expect([(await project.must("stop")).changes.length, await isListening(port)]).toEqual([1, false]);

  await project.configure({ ...ALL_OFF, joplin: { profile: "first", port } });
  await project.write("first/database.sqlite", "damaged ".repeat(999));
  expect(changesOf(await project.must("recreate"))).toContain("delete damaged database.sqlite");
});
