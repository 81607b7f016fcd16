import { existsSync } from "node:fs";
import { chmod, lstat } from "node:fs/promises";
import { expect, test } from "vitest";
import { BIN, resultOf, type Project } from "../support/project.js";
import { eventually } from "../support/servers.js";
import { expectExit, mailProject, startPytest } from "./support.js";

const ONE_TEST = `
  def test_it(mcptest):
      assert mcptest.verify()`;

/** The real command, behind a script that notes its own name and the process id. */
async function wrapper(project: Project, path: string): Promise<string> {
  const note = `echo "${path} $$" >> "${project.path("starts")}"`;
  await project.write(path, `#!/bin/sh\n${note}\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  await chmod(project.path(path), 0o755);
  return project.path(path);
}

async function starts(project: Project): Promise<{ path: string; pid: number }[]> {
  const lines = (await project.read("starts")).trim().split("\n");
  return lines.map((line) => line.split(" ")).map(([path, pid]) => ({ path: path!, pid: Number(pid) }));
}

function holdsLease(project: Project): Promise<boolean> {
  return lstat(project.path(".mcptest/account-mcptest.lock")).then(
    () => true,
    () => false,
  );
}

test("the command is looked for in order, and only when a test needs it", async () => {
  const project = await mailProject();
  const env = { MCPTEST_COMMAND: "", PATH: project.path("bin") };
  const run = (args: string[] = []) => startPytest(project, ONE_TEST, { env, args });

  await expectExit(0, await startPytest(project, "def test_other(): assert 1 + 1 == 2", { env }));
  expect(await expectExit(1, await run())).toMatch(
    /mcptest command is not in .*\n.*Install mcptest with npm/,
  );

  await wrapper(project, "bin/mcptest");
  await expectExit(0, await run());
  await wrapper(project, "../node_modules/.bin/mcptest");
  await expectExit(0, await run());
  env.MCPTEST_COMMAND = await wrapper(project, "by-variable");
  await expectExit(0, await run());
  await wrapper(project, "by-option");
  await expectExit(0, await run(["-o", "mcptest_command=./by-option"]));
  expect((await starts(project)).map(({ path }) => path)).toEqual([
    "bin/mcptest",
    "../node_modules/.bin/mcptest",
    "by-variable",
    "by-option",
  ]);
});

test.for([
  ["./missing", /`\.\/missing bridge` cannot be run/],
  ["sh -c 'echo No such module >&2; exit 7'", /has ended with exit code 7\.\nE +No such module/],
  ["sh -c 'echo Welcome; cat'", /gave an answer that this plugin cannot read/],
] as const)("the command %s fails the test with the reason", async ([MCPTEST_COMMAND, reason]) => {
  const pytest = await startPytest(await mailProject(), ONE_TEST, { env: { MCPTEST_COMMAND } });
  expect(await expectExit(1, pytest)).toMatch(reason);
});

test("a mistake in the config fails the test with mcptest's message", async () => {
  const project = await mailProject({ usre: "typo" });
  expect(await expectExit(1, await startPytest(project, ONE_TEST))).toMatch(/McptestError: .*usre/);
});

test("a bridge that dies fails its test, and the next test gets another", async () => {
  const project = await mailProject();
  const source = `
    def kill_bridge():
        os.kill(int(pathlib.Path("starts").read_text().split()[-1]), 9)

    def test_notices(mcptest):
        kill_bridge()
        mcptest.reset()

    def test_does_not_notice(mcptest):
        (mcptest.connection.mail.root / "stray").touch()
        kill_bridge()

    def test_next(mcptest):
        assert mcptest.verify()`;
  const env = { MCPTEST_COMMAND: await wrapper(project, "wrapper") };
  const output = await expectExit(1, await startPytest(project, source, { env }));
  expect(output).toContain("has ended by signal 9");
  expect(output).toContain("1 failed, 2 passed, 1 error");
  expect(await starts(project)).toHaveLength(3);
});

test("Ctrl-C ends a run that waits for its turn, and its bridge", async () => {
  const project = await mailProject();
  await using account = await project.open();
  await account.beginTest();
  const env = { MCPTEST_COMMAND: await wrapper(project, "wrapper") };
  const pytest = await startPytest(project, ONE_TEST, { env, args: ["-s"] });
  const result = resultOf(pytest);
  await new Promise((resolve) => pytest.stderr!.on("data", (text) => /Waiting/.test(text) && resolve(text)));
  pytest.kill("SIGINT");
  expect(await expectExit(2, result)).toContain("KeyboardInterrupt");
  const [bridge] = await starts(project);
  expect(() => process.kill(bridge!.pid, 0)).toThrow("ESRCH");
});

test("when pytest is killed, the bridge gives the turn back", async () => {
  const project = await mailProject();
  const source = `
    import signal

    def test_hangs(mcptest):
        pathlib.Path("begun").touch()
        signal.pause()`;
  const pytest = await startPytest(project, source);
  await eventually(() => existsSync(project.path("begun")));
  expect(await holdsLease(project)).toBe(true);
  pytest.kill("SIGKILL");
  await eventually(async () => !(await holdsLease(project)));
});

test("the bridge is hidden, answers a bad line with an error, and ends with its input", async () => {
  const project = await mailProject();
  expect((await project.run("--help")).stdout).not.toContain("bridge");
  const bridge = project.spawn(["bridge"]);
  const result = resultOf(bridge);
  bridge.stdout!.once("data", () => bridge.stdin!.end());
  bridge.stdin!.write("not JSON\n");
  expect(JSON.parse(await expectExit(0, result))).toMatchObject({ format: 1, error: { code: "usage" } });
});
