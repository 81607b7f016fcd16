import { expect, test } from "vitest";
import { expectExit, mailProject, startPytest, startVitest } from "./support.js";

const CONFIG = { mail: false, radicale: {}, presets: [], faults: true };

test("Vitest: a read-only test's faults end with it, and its log with the next reset", async () => {
  const source = `
    const ask = ({ connection }) => fetch(connection.radicale.url + "/.web/").then(({ status }) => status, () => "cut");
    let account, hung;
    test("sets faults", readOnly, async ({ mcptest }) => {
      account = mcptest;
      await mcptest.fault({ backend: "radicale", status: 503, times: 1 });
      await mcptest.fault({ backend: "radicale", hang: true });
      expect(await ask(mcptest)).toBe(503);
      hung = ask(mcptest);
      await expect.poll(() => mcptest.requests(), { timeout: 30000 }).toHaveLength(2);
    });
    plain("takes no turn", async () => expect([await hung, await ask(account)]).toEqual(["cut", 200]));
    test("comes next", readOnly, async ({ mcptest }) => {
      expect([await mcptest.faults(), await mcptest.requests()]).toEqual([[], []]);
    });`;
  const vitest = await startVitest(await mailProject(CONFIG), [source, source], { maxWorkers: 2 });
  expect(await expectExit(0, vitest)).toContain("6 passed");
});

test("pytest: each worker sets faults and reads its log, and the next test has neither", async () => {
  const source = `
    from http.client import HTTPConnection
    from urllib.parse import urlsplit
    from pytest_mcptest import Fault, McptestError

    def ask(mcptest):
        connection = HTTPConnection(urlsplit(mcptest.connection.radicale.url).netloc)
        connection.request("GET", "/.web/?token=hidden")
        response = connection.getresponse()
        response.read()
        return response.status, response.getheader("Retry-After")

    @pytest.mark.mcptest_read_only
    @pytest.mark.parametrize("round", [1, 2])
    def test_faults(mcptest, round):
        assert (mcptest.faults(), mcptest.requests()) == ([], [])
        fault = mcptest.fault(backend="radicale", method="get", path=".web", status=429, retry_after=3)
        assert fault == Fault("radicale", hits=0, method="GET", path=".web", status=429, retry_after=3)
        assert ask(mcptest) == (429, "3")
        assert [fault.hits for fault in mcptest.faults()] == [1]
        mcptest.clear_faults()
        assert ask(mcptest) == (200, None)
        mcptest.fault("radicale", lose_reply=True)
        with pytest.raises(ConnectionError):
            ask(mcptest)

        log = mcptest.requests()
        assert [(one.status, one.fault) for one in log] == [(429, "status"), (200, None), (None, "lose-reply")]
        assert (log.omitted, log[1].backend, log[1].method, log[1].path) == (0, "radicale", "GET", "/.web/")
        assert min(log[1].bytes, log[1].duration_ms, log[1].started_at) > 0

    def test_errors_have_python_names(mcptest):
        with pytest.raises(McptestError, match="\`retry_after\` is -1"):
            mcptest.fault("radicale", status=503, retry_after=-1)`;
  const pytest = await startPytest(await mailProject(CONFIG), source, { args: ["-n2", "--dist=each"] });
  expect(await expectExit(0, pytest)).toContain("6 passed");
});
