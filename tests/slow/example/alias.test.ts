import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { check } from "../../check/support.js";
import { startSharedMachine } from "../../support/shared-machine.js";
import { startRelay } from "./relay.js";
import { connectorsAt, startServer } from "./server.js";

const WRITING = /^(create|update|delete)_/;

test("an alias that points at another account is caught before any write", async () => {
  await using machine = await startSharedMachine();
  await using relay = await startRelay();
  const { project, radicale, ocis } = machine;
  await project.configure({ ...machine.config, connectors: await connectorsAt(relay.url) });
  await project.must("recreate");

  const written = parse((await project.read("config.json")).slice(1));
  const joplin = JSON.parse(await project.read("profiles/anna/settings.json"));
  const withAnna = (section: string, anna: unknown) => ({ [section]: { ...written[section], anna } });
  await using server = await startServer(
    {
      ...written,
      radicale_url: radicale.config.url,
      ocis_url: ocis.config.url,
      ...withAnna("calendar_paths", ["/anna/"]),
      ...withAnna("addressbook_paths", ["/anna/"]),
      ...withAnna("joplin_data_api", {
        url: `http://127.0.0.1:${joplin["api.port"]}`,
        token: joplin["api.token"],
      }),
      ...withAnna("mail_roots", project.path("mail/anna")),
    },
    { origin: relay.url, caFile: ocis.config.caFile },
  );
  relay.target = server.url;

  const sound = await check(project, "--layer=functional", "--id=*.create/scratch");
  expect([sound.code, sound.having("failed")]).toEqual([0, {}]);
  expect(relay.calls.filter((name) => WRITING.test(name))).not.toEqual([]);

  await server.configure({ user_aliases: { test: "anna" } });
  const seen: string[] = [];
  relay.calls.length = 0;
  relay.tampering = {
    call: (_name, _args, forward) => forward().then((result) => (seen.push(JSON.stringify(result)), result)),
  };
  const firstReads = {
    calendar: "events",
    contacts: "contacts",
    files: "files",
    notes: "notes",
    mail: "mail",
  };
  for (const [connector, subject] of Object.entries(firstReads)) {
    const run = await check(project, "--layer=functional", "--layer=edge", "--connector", connector);
    expect(run.report.results.filter(({ status }) => status === "failed")).toMatchObject([
      { layer: "functional", id: `account/${subject}`, detail: expect.stringMatching(/another account/) },
    ]);
    // Mail cannot write, so it is only stopped.
    expect(run.code).toBe(connector === "mail" ? 2 : 3);
  }

  // Her logins work, so a write would have landed.
  expect(seen.join()).not.toMatch(/refused the login|no usable|does not answer/);
  expect(relay.calls.filter((name) => WRITING.test(name))).toEqual([]);
  await machine.expectAnnaUnharmed();
});
