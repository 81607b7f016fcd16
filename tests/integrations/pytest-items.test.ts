// What pytest adds to the calls on items. The calls themselves are tested in tests/items.
import { expect, test } from "vitest";
import { BIN } from "../support/project.js";
import { expectExit, failuresIn, mailProject, startPytest } from "./support.js";

const WITH_COLLEAGUE = { radicale: {}, ocis: {}, people: ["colleague"] };

test("each call takes and gives Python's own values", async () => {
  const source = String.raw`
    from datetime import date, datetime, timedelta, timezone
    from pytest_mcptest import McptestError, generate

    pytestmark = pytest.mark.mcptest_with_items()

    @pytest.mark.parametrize(("start", "stored"), [
        (date(2027, 3, 1), b"DTSTART;VALUE=DATE:20270301"),
        (datetime(2027, 3, 1, 9), b"DTSTART;TZID=Europe/Berlin:20270301T090000"),
        (datetime(2027, 3, 1, 9, 0, 0, 123456, timezone(timedelta(hours=-5))), b"DTSTART:20270301T140000Z"),
    ])
    def test_times(mcptest, start, stored):
        assert stored in mcptest.add.event(start=start).bytes

    def test_nested_fields(mcptest):
        card = mcptest.add.contact(given_name="Ada", birthday=date(1990, 5, 17), address={
            "street": "Weg 1", "postal_code": "50999", "city": "Köln", "country": "DE"})
        assert (card.expect["givenName"], card.expect["birthday"]) == ("Ada", "1990-05-17")
        assert b"50999" in card.bytes
        assert b"DUE;VALUE=DATE:20270301" in mcptest.add.task(due=date(2027, 3, 1)).bytes
        mail = mcptest.add.mail(from_="ada@example.org", attachments=[{"name": "a.bin", "content": b"\0\xff"}])
        assert b"From: ada@example.org" in mail.bytes and b"AP8=" in mail.bytes
        assert mcptest.connection.email.encode() in mail.bytes
        assert mcptest.change(mail, flags=["seen"]).expect["flags"] == ["seen"]

    def test_files(mcptest, tmp_path):
        every_byte = bytes(range(256)) * 1000
        (tmp_path / "source").write_bytes(every_byte)
        pdf = generate.scanned_pdf("Hello", dpi=72)
        assert pdf.bytes.startswith(b"%PDF") and pdf.media_type == "application/pdf"
        for content, held in [
            ("Grüße", "Grüße".encode()), (b"", b""), (every_byte, every_byte),
            (tmp_path / "source", every_byte), (pdf, pdf.bytes),
        ]:
            file = mcptest.add.file("a b/ü#", content)
            assert file.bytes == mcptest.fetch("ocis", file.path).content == held
        assert file.expect == pdf.expect
        assert mcptest.url_of(file) == file.url == mcptest.connection.ocis.webdav_url + "a%20b/%C3%BC%23"
        assert mcptest.change(file, b"New").bytes == mcptest.read(file.id).bytes == b"New"
        assert mcptest.add.file(size=5000).size == 5000
        mcptest.remove(file)
        assert [one.size for one in mcptest.stored("file")] == [5000]
        assert mcptest.changes() == []

    def test_data_that_is_named_like_a_secret():
        value = {"token": 5, "old_password": None}
        assert value in generate.json(value).expect.values()

    def test_none_takes_a_field_out(mcptest):
        event = mcptest.add.event(summary="Dentist", location="Room 2", alarm_minutes_before=5, end=None)
        assert b"VALARM" in event.bytes
        changed = mcptest.change(event, alarm_minutes_before=None)
        assert b"VALARM" not in changed.bytes and changed.expect["location"] == "Room 2"

    def test_changes(mcptest):
        event, file = mcptest.add.event(summary="Dentist"), mcptest.add.file("old.txt")
        mcptest.assert_changed_only()
        assert mcptest.fetch("radicale", event.path, method="PUT", body=event.bytes.replace(b"Dentist", b"Doctor")).ok
        mcptest.fetch("ocis", file.path, method="MOVE", headers={"Destination": file.url.replace("old.txt", "new.txt")})
        renamed, moved = mcptest.changes()
        assert (renamed.id, renamed.fields["summary"].before) == (event.id, "Dentist")
        assert (moved.action, moved.from_, moved.path) == ("moved", "old.txt", "new.txt")
        assert mcptest.changes(only=["ocis"]) == [moved]
        assert mcptest.read(renamed).expect["summary"] == "Doctor"
        mcptest.assert_changed_only([event, file.id])
        mcptest.assert_changed_only(one for one in (event, file))
        mcptest.assert_changed_only({"item": event, "fields": {"summary": {"after": "Doctor"}}}, {"from_": "old.txt"})
        with pytest.raises(AssertionError, match="not expected:\n  moved file old.txt → new.txt"):
            mcptest.assert_changed_only(event)

    def test_sync_token(mcptest):
        def sync(token):
            body = f'<sync-collection xmlns="DAV:"><sync-token>{token}</sync-token><prop/></sync-collection>'
            return mcptest.fetch("radicale", "calendar-test/", method="REPORT", body=body)

        first = sync("")
        assert "xml" in first.headers["Content-Type"]
        token = first.text.split("sync-token>")[1].removesuffix("</")
        assert sync(token).status == 207
        mcptest.expire_sync_token("calendar-test")
        assert sync(token).status == 403

    def test_person(mcptest):
        colleague = mcptest.person("colleague")
        colleague.add.file("Team/plan.txt", "Plan")
        shared = colleague.share(folder="Team", role="editor")
        assert mcptest.fetch("ocis", shared.path + "plan.txt", method="PUT", body="Mine").ok
        colleague.assert_changed_only({"path": "Team/plan.txt", "fields": ["text"]})
        invitation = colleague.invite(summary="Review")
        assert colleague.read(invitation.original).uid == mcptest.read(invitation).uid
        assert colleague.connection.email.encode() in invitation.mail.bytes

    @pytest.mark.parametrize(("call", "words"), [
        (lambda it: it.add.event(alarm_minutes_before="soon"), "wrong .alarm_minutes_before."),
        (lambda it: it.add.task(percent_compleet=5), "percent_compleet.*percent_complete"),
        (lambda it: it.add.contact(name="A B", given_name="A"), "either it or .given_name."),
        (lambda it: it.add.mail(from_=5), "wrong .from_."),
        (lambda it: it.add.event(alarm_minutes_before=timedelta(1)), ".alarm_minutes_before. is a timedelta"),
        (lambda it: it.add.event(minutes=float("nan")), ".minutes. is nan"),
        (lambda it: it.change(it.add.file(), job_title="A"), "wrong .job_title.*media_type"),
        (lambda it: it.fetch("mail"), ".url_of. gives"),
        (lambda it: it.person("boss"), 'no "boss"'),
        (lambda it: generate.wav(sample_rate="high"), "sample_rate"),
        (lambda it: generate.word_file("Hello"), "word_file"),
    ])
    def test_errors(mcptest, call, words):
        with pytest.raises(McptestError, match=words):
            call(mcptest)`;
  const output = await expectExit(0, await startPytest(await mailProject(WITH_COLLEAGUE), source));
  expect(output).toContain("21 passed");
});

test("the markers hold together, on a test and on a class", async () => {
  const source = `
    from pytest_mcptest import McptestError

    def ids(account):
        return {mail.id for mail in account.stored("mail")}

    @pytest.mark.mcptest_with_items()
    def test_empty():
        assert not list(pathlib.Path(os.environ["MCPTEST_MAIL_ROOT"]).glob("**/cur/*"))

    def test_whole_again(mcptest):
        assert ids(mcptest) == {mail.id for mail in mcptest.manifest.select(kind="mail")}

    @pytest.mark.mcptest_with_items("welcome-*", ["reply-mail"])
    @pytest.mark.mcptest_read_only
    class TestClass:
        def test_inherits(self, mcptest):
            assert ids(mcptest) == {"welcome-mail", "reply-mail"}
            with pytest.raises(McptestError, match="marked read-only"):
                mcptest.add.mail()

        @pytest.mark.mcptest_with_items("reply-mail")
        def test_overrides(self, mcptest):
            assert ids(mcptest) == {"reply-mail"}

    @pytest.mark.mcptest_with_items("welcom-mail")
    def test_unknown_item(): ...

    @pytest.mark.mcptest_only(5)
    def test_no_name(): ...`;
  const output = await expectExit(1, await startPytest(await mailProject(), source));
  expect(output).toMatch(/McptestError: .*welcom-mail/);
  expect(output).toContain("mcptest_only was given something that is no text");
  expect(output).toContain("4 passed, 2 errors");
});

test("a failed test shows what it changed, in the output and the JUnit file, and no secret", async () => {
  const project = await mailProject({ ocis: {}, people: ["colleague"] });
  const source = `
    import signal, time
    from base64 import b64encode

    def put(who, path, body="Hello"):
        who.fetch("ocis", path, method="PUT", body=body)

    def test_idle(mcptest):
        pytest.fail("No", pytrace=False)

    @pytest.mark.mcptest_read_only
    def test_lies(mcptest):
        put(mcptest, "lie.txt")

    # It is stopped as pytest-timeout does it: in code of its own, or while it waits for mcptest.
    @pytest.mark.parametrize("how", ["sleeping", "polling"])
    def test_hangs(mcptest, how):
        put(mcptest, f"{how}.txt")
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail("Timeout"))
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        while True:
            time.sleep(1) if how == "sleeping" else mcptest.stored("file")

    def test_leaks(mcptest):
        for who in (mcptest, mcptest.person("colleague")):
            password = who.connection.ocis.password
            put(who, "login.txt", f"{password} {b64encode(f'{who.user}:{password}'.encode()).decode()}")
        assert False`;
  const args = ["-n1", "--junitxml=report.xml"];
  const output = await expectExit(1, await startPytest(project, source, { args }));
  expect(output).toMatch(/5 failed in/);
  const account = await project.open();
  const changed = (path: string, user = "mcptest"): string =>
    `The test changed this in the account ${user}:\n  created file ${path}\n    + text: "`;
  for (const text of [output, failuresIn(await project.read("report.xml"))]) {
    expect(text).toContain("The test changed nothing in the account mcptest.");
    for (const name of ["lie", "sleeping", "polling"]) expect(text).toContain(changed(`${name}.txt`));
    for (const { user, connection } of [account, account.person("colleague")]) {
      expect(text).toContain(`${changed("login.txt", user)}<secret> `);
      expect(text).not.toContain(connection.ocis.password.slice(-11));
      expect(text).not.toContain(btoa(`${user}:${connection.ocis.password}`).slice(-20, -4));
    }
  }
});

test("each worker sends and reads its own mail, and sent() starts empty", async () => {
  const source = String.raw`
    import imaplib, smtplib, ssl

    @pytest.mark.parametrize("subject", ["First", "Second"])
    def test_sends(mcptest, subject):
        assert mcptest.sent() == []
        smtp, imap = mcptest.connection.smtp, mcptest.connection.imap
        assert mcptest.user in imap.user
        tls = ssl.create_default_context(cafile=smtp.ca_file)
        message = f"Subject: {subject}\r\n\r\n.Hello\r\n".encode()
        with smtplib.SMTP_SSL(smtp.host, smtp.tls_port, "localhost", context=tls) as client:
            client.login(smtp.user, smtp.password)
            client.sendmail("ada@example.org", [imap.user, "hidden@example.net"], message)

        [mail] = mcptest.sent()
        assert (mail.from_, mail.to) == ("ada@example.org", [imap.user, "hidden@example.net"])
        assert (mail.subject, mail.file.read_bytes()) == (subject, message)
        with imaplib.IMAP4_SSL(imap.host, imap.tls_port, ssl_context=tls) as client:
            client.login(imap.users["mcp-test-mail"], imap.password)
            client.select()
            assert client.fetch("*", "BODY[]")[1][0][1] == message`;
  const project = await mailProject({ mail: { imap: true, smtp: true } });
  const args = ["-n2", "--dist=each"];
  expect(await expectExit(0, await startPytest(project, source, { args }))).toContain("4 passed");
});

test("a worker has its own account and client, also in a session fixture", async () => {
  const [project, other] = [await mailProject({ serverConfig: {} }), await mailProject()];
  await other.must("recreate");
  const source = `
    import json
    from pytest_mcptest import open_account

    SUFFIX = f"-w{int(os.environ['PYTEST_XDIST_WORKER'][2:]) + 1}"

    def user_in(folder):
        command = ["${process.execPath}", "${BIN}", "env", "--json"]
        return json.loads(subprocess.check_output(command, cwd=folder))["user"]

    @pytest.fixture(scope="session")
    def early():
        account = open_account()
        assert account.user == user_in(".") == "mcptest" + SUFFIX
        assert user_in("${other.folder}") == "mcptest"
        return account

    def test_logs_in(early, mcptest):
        client = mcptest.connection.client
        config = json.loads(mcptest.connection.server_config.read_text())
        assert client == early.connection.client and client.token not in repr(client)
        assert client.id == os.environ["MCPTEST_CLIENT_ID"] == "test" + SUFFIX
        assert client.token == os.environ["MCPTEST_CLIENT_TOKEN"] == config[client.id]["token"]
        assert config["user_aliases"][client.id] == mcptest.user
        mail = early.add.mail()
        assert open_account().read(mail).bytes == mcptest.read(mail).bytes
        mcptest.assert_changed_only()`;
  const args = ["-n2", "--dist=each"];
  expect(await expectExit(0, await startPytest(project, source, { args }))).toContain("2 passed");
});
