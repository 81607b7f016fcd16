import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ALL_OFF, BIN, Project, resultOf } from "../support/project.js";
import { freePort } from "../support/servers.js";

const MCPTEST = [process.execPath, BIN];

let project: Project;
beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, mail: { root: "maildir" } });
});
afterAll(() => project.remove());

const shell = (script: string) => ["exec", "--quiet", "--", "sh", "-c", script, ...MCPTEST];

test("exec makes a sandbox account on demand, and gives the variables and the exit code", async () => {
  const result = await project.run(...shell('touch "$MCPTEST_MAIL_ROOT/left"; echo "$MCPTEST_USER"; exit 7'));
  expect(result).toMatchObject({ code: 7, stdout: "mcptest\n", stderr: "" });
});

test("the reset comes before the command and not after, so that a failure can be inspected", async () => {
  expect(existsSync(project.path("maildir/left"))).toBe(true);
  expect((await project.run("exec", "--", "test", "-e", "maildir/left")).code).toBe(1);
});

test("arguments reach the command as they are", async () => {
  const { stdout } = await project.run("exec", "--", "printf", "%s|", "--json", "$HOME", "a b", "--");
  expect(stdout).toBe("--json|$HOME|a b|--|");
});

test("a command that does not exist gives 127", async () => {
  expect(await project.run("exec", "--", "no-such-command")).toMatchObject({
    code: 127,
    stderr: "no-such-command was not found.\n",
  });
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
  "%s is passed on, and the command decides the exit code",
  async (signal) => {
    const script = `process.on("${signal}", () => process.exit(42)); setInterval(() => {}, 1000); console.log("ready")`;
    const child = project.spawn(["exec", "--", process.execPath, "-e", script]);
    const result = resultOf(child);
    await once(child.stdout!, "data");
    child.kill(signal);
    expect((await result).code).toBe(42);
  },
);

test("a command that a signal ends gives 128 and its number", async () => {
  expect((await project.run(...shell("kill -9 $$"))).code).toBe(137);
});

test("a child's own reset does not wait for its parent, from whatever folder", async () => {
  const { code, stdout } = await project.run(
    ...shell('cd /; touch "$MCPTEST_MAIL_ROOT/left"; "$0" "$1" reset'),
  );
  expect([code, stdout]).toEqual([0, expect.stringMatching(/delete +left/)]);
});

test.each([
  ["separate runs", (run: string) => ["sh", "-c", `${run} & ${run} & ${run} & wait`, ...MCPTEST]],
  ["children of one run", (run: string) => [...MCPTEST, ...shell(`${run} & ${run} & ${run} & wait`)]],
])("%s take turns for the whole command", async (_, command) => {
  const [program, ...args] = command('"$0" "$1" exec -- sh -c "echo in; sleep 0.3; echo out"');
  const { stdout } = await resultOf(spawn(program!, args, { cwd: project.folder }));
  expect(stdout).toBe("in\nout\n".repeat(3));
});

test("turns within one process follow each other, and closing the account ends its turn", async () => {
  const account = await project.open();
  const order: string[] = [];
  const first = await account.beginTest();
  const second = account.beginTest().then(() => order.push("second began"));
  await account.reset();
  order.push("first ends");
  await first.end();
  await second;
  expect(order).toEqual(["first ends", "second began"]);
  await account.close();
  await project.must("reset");
});

test.each([
  [{ NO_PROXY: "", no_proxy: "" }, "localhost,127.0.0.1,::1"],
  [
    { NO_PROXY: "a.example, localhost", no_proxy: ".b.example" },
    "a.example,localhost,.b.example,127.0.0.1,::1",
  ],
  [{ NO_PROXY: "", no_proxy: "*" }, "*"],
])("with %j, env and exec keep %s from the proxy", async (env, hosts) => {
  const show = 'echo "$NO_PROXY $no_proxy"';
  const exec = await resultOf(project.spawn(shell(show), { env }));
  const exports = await resultOf(project.spawn(["env"], { env }));
  const sourced = await resultOf(spawn("sh", ["-c", exports.stdout + show]));
  expect([exec.stdout, sourced.stdout]).toEqual(Array(2).fill(`${hosts} ${hosts}\n`));
});

test("a second read-only turn follows its own presets", async () => {
  await using own = await Project.create({ ...ALL_OFF, mail: {} });
  const account = await own.open();
  const mails: number[] = [];
  for (const presets of [["base"], ["base", "quirks"]]) {
    await using _turn = await account.beginTest({ readOnly: true, presets });
    expect((await account.verify({ presets })).changes).toEqual([]);
    mails.push(account.manifest.ofKind("mail").length);
  }
  expect(mails[1]).toBeGreaterThan(mails[0]!);
});

test("the command does not run when a backend cannot be reached", async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  await using broken = await Project.create({ ...ALL_OFF, radicale: { url, htpasswd: "users" } });
  await broken.write(".mcptest/.mcptest-mark", await project.read(".mcptest/.mcptest-mark"));
  await broken.write(".mcptest/credentials.json", await project.read(".mcptest/credentials.json"));
  await broken.write(".mcptest/accounts/mcptest/radicale.json", JSON.stringify({ format: 1, location: url }));
  expect(await broken.run("exec", "--", "echo", "ran")).toMatchObject({ code: 4, stdout: "" });
});
