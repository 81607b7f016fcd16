import { existsSync } from "node:fs";
import { join } from "node:path";
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { BIN, CHECKOUT } from "../support/project.js";
import { PRIVATE_SEEDS, expectExit, linkPackages, mailProject, startPytest } from "./support.js";

test("the account is reset before a test and never after, and the variables last for the test", async () => {
  const project = await mailProject();
  const source = `
    @pytest.mark.parametrize("round", [1, 2])
    def test_damage(mcptest, round):
        assert mcptest.user == os.environ["MCPTEST_USER"] == "mcptest"
        mail = mcptest.connection.mail.root / mcptest.manifest.get("welcome-mail").path
        mail.unlink()
        assert not mcptest.verify()
        assert [(change.target, change.action) for change in mcptest.reset().changes] == [("mail", "create")]
        assert mcptest.verify(deep=True)
        mail.unlink()
        assert subprocess.run(["${process.execPath}", "${BIN}", "verify"], cwd="/").returncode == 2

    def test_afterwards():
        assert not {"MCPTEST_USER", "MCPTEST_LEASE"} & set(os.environ)

    def test_backend_that_is_off(mcptest):
        from pytest_mcptest import McptestError
        with pytest.raises(McptestError, match="no joplin backend"):
            mcptest.connection.joplin
        (mcptest.connection.mail.root / "left-behind").touch()`;
  expect(await expectExit(0, await startPytest(project, source))).toContain("4 passed");
  expect((await project.run("verify")).stdout).toContain("left-behind");
});

test("a read-only test that writes fails, and spoils no other", async () => {
  const source = `
    pytestmark = pytest.mark.mcptest_read_only

    @pytest.fixture
    def writes_afterwards(mcptest):
        yield
        (mcptest.connection.mail.root / "late").touch()

    def test_lies(mcptest):
        (mcptest.connection.mail.root / "trace").touch()

    def test_lies_with_no_fixture():
        open(os.environ["MCPTEST_MAIL_ROOT"] + "/hidden", "w").close()

    def test_fixture_lies(writes_afterwards): ...

    def test_reads(mcptest):
        assert mcptest.verify()`;
  const output = await expectExit(1, await startPytest(await mailProject(), source));
  expect(output).toMatch(/marked read-only, .* delete trace in mail/);
  expect(output).toMatch(/FAILED test_it.py::test_lies[^]*\nERROR test_it.py::test_fixture_lies/);
  expect(output).toMatch(/marked read-only, .* delete hidden in mail/);
  expect(output).toContain("2 failed, 2 passed, 1 error");
});

test.for(["-n0", "-n2"])("with %s each warning is shown once, and fails no test", async (workers) => {
  const project = await mailProject({ exclude: ["no-such-item"] });
  const source = `
    @pytest.mark.parametrize("round", range(4))
    def test_it(mcptest, round):
        assert os.environ["no_proxy"] == os.environ["NO_PROXY"] == "intra.example,localhost,127.0.0.1,::1"`;
  const env = { NO_PROXY: "", no_proxy: "intra.example" };
  const output = await expectExit(0, await startPytest(project, source, { args: [workers, "-Werror"], env }));
  expect(output.match(/McptestWarning: .* fits no item/g)).toHaveLength(1);
});

test("what a test's child gives to openAccount reaches no later test", async () => {
  const project = await mailProject();
  await linkPackages(project);
  await project.write(
    "own.mjs",
    `await (await (await import("mcptest")).openAccount(${PRIVATE_SEEDS})).reset();`,
  );
  const source = `
    def test_has_data_of_its_own(mcptest):
        subprocess.run(["${process.execPath}", "own.mjs"], check=True)
        assert sorted(change.action for change in mcptest.verify().changes) == ["create", "delete"]

    def test_innocent(mcptest):
        assert (mcptest.connection.mail.root / mcptest.manifest.get("welcome-mail").path).exists()
        assert mcptest.verify(deep=True)`;
  expect(await expectExit(0, await startPytest(project, source))).toContain("2 passed");
});

test("items become parameters with no account and no server", async () => {
  const project = await mailProject({ radicale: {} });
  const source = `
    @pytest.mark.mcptest_items(kind="file", preset="base", type=["event", "contact"])
    def test_a(mcptest_item):
        assert mcptest_item.file.stat().st_size == mcptest_item.size

    @pytest.mark.mcptest_items(id=["plain-note", "text-pdf"])
    def test_b(mcptest_item):
        assert mcptest_item.kind in ("note", "file")

    @pytest.mark.mcptest_items(path=["*/video/*", "testdata/edge/Größe & Übung (1) [neu].txt"])
    def test_c(mcptest_item):
        assert mcptest_item.expect["type"] in ("video", "text")`;
  const output = await expectExit(0, await startPytest(project, source, { args: ["-v", "-n2"] }));
  expect(output.match(/(?<=PASSED test_it.py::)\S+/g)?.sort()).toEqual([
    "test_a[icalendar-file]",
    "test_a[vcard-file]",
    "test_b[plain-note]",
    "test_b[text-pdf]",
    "test_c[awkward-name]",
    "test_c[mp4-video]",
  ]);
  expect(existsSync(project.path(".mcptest/sandbox"))).toBe(false);
});

test.for([
  ['kind="note", type="pdf"', "no item with kind 'note' and type 'pdf'"],
  ['preset="quirks"', "no item with preset 'quirks'"],
  ['id=["text-pdf", "txet-pdf"]', "no item with id 'txet-pdf'"],
  ["id=[]", "no item with id in an empty list"],
  ['knid="note"', "Give any of kind, id, type, path, preset by name"],
])("the filter %s is an error", async ([filter, message]) => {
  const source = `
    @pytest.mark.mcptest_items(${filter})
    def test_it(mcptest_item): ...`;
  expect(await expectExit(2, await startPytest(await mailProject(), source))).toContain(message);
});

test("a failure shows no secret, not in reprs, arguments, locals or output", async () => {
  const project = await mailProject({ ocis: {} });
  const source = `
    from base64 import b64encode

    def fetch(url, login):
        print(url)
        raise OSError(url)

    def test_gives_reasons(mcptest, record_property):
        import warnings

        url = f"/?token={mcptest.connection.ocis.password}"
        warnings.warn(url)
        record_property("url", url)
        pytest.xfail(url)

    def test_cuts(mcptest):
        assert f"http://127.0.0.1/notes?token={mcptest.connection.ocis.password}" == "another"

    def test_fails(mcptest):
        ocis = mcptest.connection.ocis
        pathlib.Path("reprs").write_text(repr([mcptest, vars(mcptest.connection), ocis, ocis.password]))
        fetch(f"/?token={ocis.password}", b64encode(f"{mcptest.user}:{ocis.password}".encode()))`;
  const args = ["--showlocals", "--junitxml=report.xml"];
  const output = await expectExit(1, await startPytest(project, source, { args }));
  const { password } = (await project.open()).connection.ocis;
  for (const text of [output, await project.read("report.xml"), await project.read("reprs")]) {
    expect(text).toMatch(/<secret>|&lt;secret&gt;/);
    expect(text).not.toContain(password.slice(-11));
    expect(text).not.toContain(btoa(`mcptest:${password}`));
  }
});

test("the plugin has the version of the package", async () => {
  const { version } = JSON.parse(await readFile(join(CHECKOUT, "package.json"), "utf8"));
  const settings = await readFile(join(CHECKOUT, "integrations/pytest/pyproject.toml"), "utf8");
  expect(settings).toContain(`\nversion = "${version}"\n`);
});
