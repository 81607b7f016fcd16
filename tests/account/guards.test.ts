// A guard holds whichever targets a run works on, and a report says only what happened.
import { spawn } from "node:child_process";
import { readdir, rename } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { commandLine } from "../../core/support/shell.js";
import { openAccount } from "../../dist/index.js";
import { event } from "../support/clients.js";
import { ALL_OFF, BIN, changesOf, Project, resultOf } from "../support/project.js";
import { clientsOf, readTree } from "../support/read-back.js";

const LETTER = "mail/old/INBOX/cur/1:2,S";
const TARGETS = ["radicale", "ocis", "joplin", "mail", "server-config"];
const SHARED = { serverConfig: { file: "config.json", aliasFile: "common.py" } };

describe.each([
  ["a mail root of another user's", { mail_roots: { anna: "./mail" } }, "{}", ["mail"]],
  [
    "a Joplin port of another user's",
    { joplin_data_api: { anna: { url: "http://localhost:41186" } } },
    "{}",
    ["joplin"],
  ],
  ["an alias of another user in config.json", { user_aliases: { test: "anna" } }, "{}", TARGETS],
  ["an alias of another user in Python", {}, '{"test": "anna"}', TARGETS],
])("%s", (_, json, aliases, endangered) => {
  test.each(endangered.flatMap((name) => [name, `${name},${name === "ocis" ? "mail" : "ocis"}`]))(
    "stops an adoption with --only %s",
    async (only) => {
      await using project = await Project.create(
        { ...SHARED, mail: { root: "mail" }, joplin: { profile: "profile" } },
        { generated: false },
      );
      await project.write(LETTER, "Liebe Anna");
      await project.write("config.json", JSON.stringify(json));
      await project.write("common.py", `USER_ALIASES = ${aliases}\n`);
      const everything = () => readTree(project.folder, { exact: true, skip: /^\.mcptest/ });
      const before = await everything();
      await using account = await project.open();
      await expect(account.recreate({ adopt: "mcptest", only: only.split(",") })).rejects.toMatchObject({
        code: "refused",
        message: expect.stringMatching(/another user|anna/),
      });
      expect(await everything()).toEqual(before);
    },
  );
});

test.each([
  ["n", 1, "Made by hand"],
  ["y", 0, undefined],
])("in a terminal an adoption shows what will go and asks: %s", async (answer, code, letter) => {
  await using project = await Project.create({ ...ALL_OFF, mail: { root: "mail" } });
  await project.write(LETTER, "Made by hand");
  const inTerminal =
    "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(['sh', '-c', sys.argv[1]])))";
  const child = spawn(
    "python3",
    ["-c", inTerminal, commandLine([process.execPath, BIN, "recreate", "--adopt", "mcptest"])],
    {
      cwd: project.folder,
      env: { ...process.env, XDG_DATA_HOME: project.path("../data") },
    },
  );
  child.stdout.on("data", (text) => text.includes("[y/N]") && child.stdin.write(`${answer}\n`));
  expect(await resultOf(child)).toMatchObject({
    code,
    stdout: expect.stringMatching(/delete +old\/[^]*\[y\/N\]/),
  });
  expect(await project.read(LETTER).catch(() => undefined)).toBe(letter);
});

describe("with Radicale, a Maildir and workers", () => {
  const config = { ...ALL_OFF, ...SHARED, radicale: {}, mail: { root: "mail" } };
  let project: Project;
  const logins = async () =>
    (await project.read(".mcptest/sandbox/radicale/htpasswd")).match(/^mcptest[^:]*/gm) ?? [];
  const workersIn = ({ targets }: { targets: readonly { worker?: number }[] }) => [
    ...new Set(targets.map(({ worker }) => worker)),
  ];

  beforeAll(async () => {
    project = await Project.create(config);
    await project.write("config.json", "{}");
    await project.write("common.py", "USER_ALIASES = {}\n");
    await project.must("recreate", "--workers", "3");
  });
  afterAll(() => project.remove());

  test.each(["reset", "verify", "destroy"])(
    "%s --only mail stops once the root is another user's",
    async (command) => {
      const original = await project.read("config.json");
      const json = JSON.parse(original);
      await project.write(
        "config.json",
        JSON.stringify({ ...json, mail_roots: { ...json.mail_roots, anna: "./mail" } }),
      );
      const { code } = await project.run(
        command,
        "--only",
        "mail",
        ...(command === "destroy" ? ["--yes"] : []),
      );
      await project.write("config.json", original);
      expect(code).toBe(3);
    },
  );

  test("no verdict covers a target that is turned off", async () => {
    for (const command of ["recreate", "reset", "verify"])
      expect(await project.run(command, "--only", "joplin")).toMatchObject({ code: 1, stdout: "" });
    expect((await project.run("reset", "--only", "joplin,mail")).stdout).toContain("as seeded in mail.");
  });

  test.each(["mail", "mail-w2"])("a reset that is refused for %s repairs no other target", async (root) => {
    await clientsOf(await project.open()).radicale.must("PUT", "calendar-test/extra.ics", event("extra"));
    await rename(project.path(root, ".mcptest-mark"), project.path("mark"));
    const { code, json, stderr } = await project.run("reset", "--json");
    await rename(project.path("mark"), project.path(root, ".mcptest-mark"));
    expect([code, json.changes, json.targets[0]?.status]).toEqual([3, [], "untouched"]);
    expect(stderr).not.toContain("Finished");
    expect(changesOf(await project.must("reset"))).toEqual(["delete calendar-test/extra.ics"]);
  });

  test("a dry run of a deep reset reads every item back", async () => {
    const requests = async (...flags: string[]) =>
      (await project.run("reset", "--dry-run", "--verbose", ...flags)).stderr.split("\n").length;
    expect(await requests("--deep")).toBeGreaterThan(await requests());
  });

  test("verify and reset cover the workers, except within a test's turn", async () => {
    await project.write("mail-w2/extra", "");
    await using account = await project.open();
    {
      await using _turn = await account.beginTest();
      expect((await account.verify()).ok).toBe(true);
    }
    const change = { target: "mail", action: "delete", item: "extra", worker: 2 };
    expect(await project.run("verify", "--json")).toMatchObject({ code: 2, json: { changes: [change] } });
    expect((await project.must("reset")).changes).toEqual([change]);
  });

  test("recreate repairs the workers that exist", async () => {
    const htpasswd = ".mcptest/sandbox/radicale/htpasswd";
    await project.write(htpasswd, (await project.read(htpasswd)).replace(/^(mcptest-w2:).*/m, "$1wrong"));
    expect(changesOf(await project.must("recreate"))).toEqual(["update login mcptest-w2"]);
    expect((await project.must("verify")).changes).toEqual([]);
  });

  test("a dry run of recreate lists an alias that cannot be confirmed", async () => {
    const original = await project.read("common.py");
    await project.write("common.py", "USER_ALIASES = load()\n");
    const report = await project.must("recreate", "--dry-run");
    await project.write("common.py", original);
    expect(changesOf(report)).toEqual(Array(4).fill(expect.stringContaining("cannot be confirmed")));
  });

  test("stop waits for a worker's turn", async () => {
    await using worker = await openAccount({ config: project.path("mcptest.yaml"), worker: 2 });
    const turn = await worker.beginTest();
    const stop = project.spawn(["stop"]);
    const stopped = resultOf(stop);
    await Promise.race([new Promise((resolve) => stop.stderr!.once("data", resolve)), stopped]);
    expect((await worker.verify()).ok).toBe(true);
    await turn.end();
    expect(await stopped).toMatchObject({ code: 0, stderr: expect.stringContaining("Waiting for") });
    await project.must("reset");
  });

  test("a lower --workers removes the surplus", async () => {
    await project.must("recreate", "--workers", "2");
    expect((await logins()).sort()).toEqual(["mcptest", "mcptest-w1", "mcptest-w2"]);
    expect(await readdir(project.folder)).not.toContain("mail-w3");
    expect(await project.read("config.json")).not.toContain("w3");
  });

  test("status finds the workers after their records are lost", async () => {
    await rename(project.path(".mcptest/accounts"), project.path("accounts"));
    const status = await project.must("status");
    await rename(project.path("accounts"), project.path(".mcptest/accounts"));
    expect(workersIn(status)).toEqual([undefined, 1, 2]);
  });

  test("a refused destroy calls nothing finished", async () => {
    await rename(project.path("mail-w2/.mcptest-mark"), project.path("mark"));
    const { code, json, stderr } = await project.run("destroy", "--yes", "--json");
    await rename(project.path("mark"), project.path("mail-w2/.mcptest-mark"));
    expect([code, json.changes, stderr]).toEqual([3, [], expect.not.stringContaining("Finished")]);
  });

  test("destroy does not say removed while a login stays", async () => {
    const partial = await project.run("destroy", "--yes", "--only", "mail");
    expect([partial.code, partial.stdout]).toEqual([0, expect.not.stringContaining("removed")]);

    await project.configure({ ...config, radicale: false });
    expect(await project.run("destroy", "--yes")).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining('The radicale account "mcptest" in the sandbox stays'),
    });
    expect(await logins()).toHaveLength(3);
    await project.configure(config);
    expect((await project.run("destroy", "--yes")).stdout).toContain("is removed");
    expect(await logins()).toEqual([]);
  });
});
