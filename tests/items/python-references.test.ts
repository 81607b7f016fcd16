import { expect, test } from "vitest";
import { expectExit, mailProject, startPytest } from "../integrations/support.js";

test("an item from Python still says whose it is, and a move where it came from", async () => {
  const source = String.raw`
    from pytest_mcptest import McptestError

    pytestmark = pytest.mark.mcptest_with_items()

    def test_move(mcptest):
        file = mcptest.add.file("a.txt", "One")
        mcptest.fetch("ocis", file.path, method="MOVE", headers={"destination": file.url + "2"})
        [move] = mcptest.changes()
        assert mcptest.read(move).path == "a.txt2"
        mcptest.assert_changed_only(move)

    def test_other_account(mcptest):
        own = mcptest.add.file("a.txt", "Mine")
        with pytest.raises(McptestError, match="another account"):
            mcptest.person("colleague").remove(own)`;
  const project = await mailProject({ ocis: {}, people: ["colleague"] });
  expect(await expectExit(0, await startPytest(project, source))).toContain("2 passed");
});
