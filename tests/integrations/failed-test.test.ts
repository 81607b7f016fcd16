// After a failed test, the next reset looks closer. Both runners have to say that one has failed.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { expectExit, mailProject, startPytest, startVitest } from "./support.js";

const NOTE = ".mcptest/accounts/mcptest/open-test";

test.for([true, false])("Vitest, with a test that passes: %s", async (passes) => {
  const project = await mailProject();
  const source = `test("one", ({ mcptest }) => expect(${passes}).toBe(true));`;
  await expectExit(passes ? 0 : 1, await startVitest(project, [source], { maxWorkers: 1 }));
  expect(existsSync(project.path(NOTE))).toBe(!passes);
});

test.for([true, false])("pytest, with a test that passes: %s", async (passes) => {
  const project = await mailProject();
  const source = `
    def test_one(mcptest):
        assert ${Number(passes)}`;
  await expectExit(passes ? 0 : 1, await startPytest(project, source));
  expect(existsSync(project.path(NOTE))).toBe(!passes);
});
