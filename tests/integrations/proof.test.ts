// The hooks' proof of the config's connectors. `prove` on every backend is in tests/slow/integrations.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { Project } from "../support/project.js";
import { freePort } from "../support/servers.js";
import { endedWithTest, expectExit, mailProject, startPytest, startVitest } from "./support.js";

const SERVER = fileURLToPath(new URL("mail-server.mjs", import.meta.url));
const REFUSAL =
  'No writing test may run, since the connector "post" is not shown to reach the account "mcptest"';

/** The account's mail is in `ours`, and somebody else's in `anna`. */
async function projectWithConnector(settings: object = {}): Promise<{ project: Project; port: number }> {
  const port = await freePort();
  const post = { url: `http://127.0.0.1:${port}/mcp`, ops: { "mail.list": { tool: "list" } }, ...settings };
  const project = await mailProject({ mail: { root: "ours" }, connectors: { post } });
  await project.write("anna/INBOX/cur/1", "Subject: Diagnosis\n\nPrivate");
  return { project, port };
}

async function serve(port: number, root: string): Promise<() => Promise<unknown>> {
  const server = endedWithTest(spawn(process.execPath, [SERVER, String(port), root]));
  await once(server.stdout!, "data");
  return () => (server.kill(), once(server, "exit"));
}

test("a connector on another account stops writing turns and exec, until it is mended", async () => {
  const { project, port } = await projectWithConnector();
  const stop = await serve(port, project.path("anna"));
  await using account = await project.open();
  await expect(account.beginTest()).rejects.toMatchObject({
    code: "refused",
    message: expect.stringContaining(REFUSAL),
  });
  expect((await account.verify()).changes).toEqual([]);
  await (await account.beginTest({ readOnly: true })).end();
  const exec = await project.run("exec", "--verbose", "--", "echo", "ran");
  expect(exec).toMatchObject({ code: 3, stdout: "", stderr: expect.not.stringContaining("Diagnosis") });

  await stop();
  await expect(account.beginTest()).rejects.toMatchObject({ code: "unreachable" });
  expect(await project.run("exec", "--", "echo", "ran")).toMatchObject({ code: 0, stdout: "ran\n" });
  const stopMended = await serve(port, project.path("ours"));
  await (await account.beginTest()).end();
  await stopMended();
  await using _proved = await account.beginTest();
  expect((await account.verify()).changes).toEqual([]);
});

test("a connector that cannot be proved stops writing turns, unless the config says that it need not be", async () => {
  const unmapped = await projectWithConnector({ ops: {} });
  await expect((await unmapped.project.open()).beginTest()).rejects.toMatchObject({
    message: expect.stringContaining("It maps no read, list or search."),
    hint: expect.stringContaining("connectors.post.prove: false"),
  });
  await using account = await (await projectWithConnector({ ops: {}, prove: false })).project.open();
  expect((await account.beginTest()).unproven).toEqual([]);
});

test("pytest proves a connector as soon as a fixture has started it", async () => {
  const { project, port } = await projectWithConnector({ url: "http://127.0.0.1:${POST_PORT}/mcp" });
  const source = `
    @pytest.fixture
    def server(mcptest, request, monkeypatch):
        command = ["${process.execPath}", "${SERVER}", "${port}", request.param]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            monkeypatch.setenv("POST_PORT", "${port}")
            yield request.param
            process.kill()

    @pytest.fixture
    def draft(server):
        pathlib.Path(f"wrote-{server}").touch()

    @pytest.mark.mcptest_read_only
    def test_reads(mcptest): ...

    def test_without_server(mcptest):
        pathlib.Path("wrote-alone").touch()

    @pytest.mark.parametrize("server", ["anna", "ours"], indirect=True)
    def test_writes(mcptest, draft):
        assert mcptest.verify()`;
  const output = await expectExit(1, await startPytest(project, source, { args: ["--showlocals"] }));
  expect(output).toContain("2 passed, 2 errors");
  expect(output).toContain(`${REFUSAL}. It cannot read a value planted`);
  expect(output).not.toContain("Diagnosis");
  expect(["alone", "anna", "ours"].filter((name) => existsSync(project.path(`wrote-${name}`)))).toEqual([
    "ours",
  ]);
});

test("Vitest proves a connector that a fixture has started, before the test's body", async () => {
  const { project, port } = await projectWithConnector();
  const source = `
    import { spawn } from "node:child_process";
    import { once } from "node:events";
    const here = import.meta.dirname + "/";
    const withServer = test.extend({
      server: async ({ mcptest, task }, use) => {
        const server = spawn(process.execPath, ["${SERVER}", "${port}", here + task.name]);
        await once(server.stdout, "data");
        await use(task.name);
        server.kill();
        await once(server, "exit");
      },
    });
    test("reads", readOnly, () => {});
    test("alone", () => writeFileSync(here + "wrote-alone", ""));
    withServer.for(["anna", "ours"])("%s", async (_, { server, mcptest }) => {
      writeFileSync(here + "wrote-" + server, "");
      expect((await mcptest.verify()).changes).toEqual([]);
    });`;
  const output = await expectExit(1, await startVitest(project, [source]));
  expect(output).toContain("2 failed | 2 passed");
  expect(output).toContain(`${REFUSAL}. It cannot read a value planted`);
  expect(output).not.toContain("Diagnosis");
  expect(["alone", "anna", "ours"].filter((name) => existsSync(project.path(`wrote-${name}`)))).toEqual([
    "ours",
  ]);
});

test("pytest's prove takes plain and async functions, and leaves nothing behind", async () => {
  const { project } = await projectWithConnector({ prove: false });
  const source = `
    import asyncio, dataclasses
    from pytest_mcptest import McptestError

    pytestmark = pytest.mark.mcptest_read_only

    @dataclasses.dataclass
    class Mail:
        source: bytes = dataclasses.field(repr=False)

    def mails(root="ours"):
        return (Mail(path.read_bytes()) for path in pathlib.Path(root).glob("**/cur/*"))

    async def read_later(planted):
        return {"text": pathlib.Path("ours", planted.path).read_text()}

    def test_shown(mcptest):
        mcptest.prove("mail", mails)
        mcptest.prove("mail", read_later)

        async def in_a_loop():
            await mcptest.prove("mail", read_later)

        asyncio.run(in_a_loop())

    @pytest.mark.parametrize("read", [lambda: mails("anna"), lambda planted: planted, lambda: None])
    def test_not_shown(mcptest, read):
        with pytest.raises(McptestError, match="may come from another account") as raised:
            mcptest.prove("mail", read)
        assert raised.value.code == "refused" and "Diagnosis" not in str(raised.value)

    def test_mistakes(mcptest):
        with pytest.raises(ZeroDivisionError):
            mcptest.prove("mail", lambda: 1 / 0)
        with pytest.raises(McptestError, match="Give one of mail"):
            mcptest.prove("events", mails)

    def test_not_awaited(mcptest):
        async def in_a_loop():
            mcptest.prove("mail", read_later)

        asyncio.run(in_a_loop())`;
  const output = await expectExit(1, await startPytest(project, source));
  expect(output).toMatch(/1 failed, 5 passed(, \d warnings?)? in/);
  expect(output).toContain("A proof was not awaited");
});
