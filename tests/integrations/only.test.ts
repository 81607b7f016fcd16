// A test that names its backends depends on no other backend, and on no other backend's connector.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { accountConnector } from "../check/account-connector.js";
import type { Project } from "../support/project.js";
import { freePort } from "../support/servers.js";
import { expectExit, mailProject, startPytest, startVitest } from "./support.js";

/** Nothing listens on the port of its Joplin, or on that of its connector for notes. */
async function projectWithoutJoplin(): Promise<Project> {
  const project = await mailProject();
  const notes = { url: `http://127.0.0.1:${await freePort()}/mcp`, ops: { "notes.list": { tool: "list" } } };
  await project.configure({
    ocis: false,
    joplin: { run: "external", port: await freePort(), profile: "joplin-profile" },
    connectors: { notes, tasks: accountConnector("tasks", { TRACE: project.path("trace") }) },
  });
  return project;
}

test.for([1, 2])("Vitest with %i workers runs the tests that need no Joplin", async (maxWorkers) => {
  const project = await projectWithoutJoplin();
  await project.must("recreate");
  const source = `
    import { openAccount } from "mcptest";
    const atStart = { hosts: process.env.NO_PROXY, account: await openAccount({ cwd: import.meta.dirname }) };
    test("calendar", only("radicale"), async ({ mcptest }) => {
      await mcptest.add.event();
      await expect(mcptest).toHaveChangedOnly();
      expect(atStart.hosts).toContain("127.0.0.1");
      if (${maxWorkers} > 1) expect(atStart.account.connection.client).toEqual(mcptest.connection.client);
    });
    test("notes", only("joplin"), () => writeFileSync(import.meta.dirname + "/wrote", ""));`;
  const env = { NO_PROXY: "", no_proxy: "" };
  const files = Array<string>(maxWorkers).fill(source);
  const output = await expectExit(1, await startVitest(project, files, { maxWorkers }, env));
  expect(output).toMatch(new RegExp(`Tests +${maxWorkers} failed \\| ${maxWorkers} passed`));
  expect(output).toMatch(/^mcptest: .*Joplin/m);
  // A worker's Joplin is always one that mcptest starts.
  expect(output).toMatch(maxWorkers > 1 ? /> notes\n.*connector "notes"/ : /> notes\n.*Joplin/);
  expect(existsSync(project.path("wrote"))).toBe(false);
  expect(await project.read("trace")).toBe("tasks.read\n".repeat(maxWorkers));
});

test.for([1, 2])("pytest with %i workers runs the tests that need no Joplin", async (workers) => {
  const project = await projectWithoutJoplin();
  const source = `
    from pytest_mcptest import McptestError, open_account

    @pytest.fixture(scope="session")
    def early():
        return open_account(only=["radicale"])

    @pytest.mark.mcptest_only("radicale")
    def test_calendar(early, mcptest):
        assert early.connection.radicale == mcptest.connection.radicale
        mcptest.add.event()
        mcptest.assert_changed_only()
        with pytest.raises(McptestError, match="asked only for radicale"):
            mcptest.add.note()`;
  const args = [`-n${workers}`, "--dist=each"];
  expect(await expectExit(0, await startPytest(project, source, { args }))).toContain(`${workers} passed`);
  expect(await project.read("trace")).toBe("tasks.read\n".repeat(workers));
});
