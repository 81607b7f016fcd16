// With its `email` hook, Radicale mails an event's attendees. It does so before it answers the request.
import { readFile, readdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../../../dist/core/engine/open-store.js";
import { silentReporter } from "../../../dist/core/support/reporter.js";
import { loadConfig } from "../../../dist/project/config/config.js";
import { WiredProject } from "../../../dist/project/project.js";
import { calendarOf, eventOf } from "../../own-data/exports.js";
import { startMailSink } from "../../support/mail-sink.js";
import { ALL_OFF, Project, changesOf } from "../../support/project.js";
import { clientsOf, readTree } from "../../support/read-back.js";
import { REAL_PASSWORD, loginLine, startRadicale, type RadicaleOptions } from "../../support/servers.js";

const REAL = "boss@firm.internal";
const REVIEW = "calendar-test/review.ics";
const RECORD = ".mcptest/accounts/mcptest/radicale.json";
// The hook skips events that are over.
const invitation = (uid: string) =>
  calendarOf(
    ...eventOf(
      uid,
      "DTSTART:20990101T090000Z",
      "DTEND:20990101T100000Z",
      "SUMMARY:Review",
      `ATTENDEE:mailto:${REAL}`,
    ),
  );

async function mailingRadicale(config: object = {}, options: RadicaleOptions = {}) {
  const sink = await startMailSink();
  const hook = {
    type: "email",
    smtp_server: "127.0.0.1",
    smtp_port: String(sink.port),
    from_email: "dav@example.org",
  };
  const server = await startRadicale({ ...options, settings: { ...options.settings, hook } });
  const project = await Project.create({
    ...ALL_OFF,
    radicale: server.config,
    mail: { root: "maildir" },
    ...config,
  });
  await project.write("data/calendar/work.ics", invitation("review"));
  return {
    server,
    project,
    sink,
    realMails: () => sink.take().filter((address) => !/[@.](example(\.\w+)?|invalid)$/.test(address)),
    stored: () => readTree(server.storageOf("mcptest"), { exact: true, skip: /\.Radicale\.cache/ }),
    async [Symbol.asyncDispose]() {
      for (const resource of [project, server, sink]) await resource[Symbol.asyncDispose]();
    },
  };
}

/** Leaves the event and its record as 0.1.0 did, which seeded the addresses as they were. */
async function seedWithRealAddress(project: Project): Promise<void> {
  await project.must("recreate");
  const home = clientsOf(await project.open()).radicale;
  const { etag } = (await home.must("PUT", REVIEW, invitation("review"))).headers;
  const record = JSON.parse(await project.read(RECORD));
  record.evidence.collections["calendar-test"].items["review.ics"] = { sha256: "0".repeat(64), etag };
  await project.write(RECORD, JSON.stringify(record));
}

test("the store mails nobody real when it writes, replaces or removes an event", async () => {
  await using radicale = await mailingRadicale();
  const { project, realMails } = radicale;
  await project.must("recreate");
  const home = clientsOf(await project.open()).radicale;
  for (const uid of ["review", "other"]) await home.must("PUT", `calendar-test/${uid}.ics`, invitation(uid));
  expect(realMails()).toEqual([REAL]);

  const task = { signal: new AbortController().signal, reporter: silentReporter };
  const store = await openStore(new WiredProject(await loadConfig(project.folder)), "radicale", task);
  const put = (text: string) => store.put({ kind: "event", path: REVIEW }, Buffer.from(text));
  await expect(put(invitation("review"))).rejects.toMatchObject({ code: "refused" });
  await put(invitation("review").replace(REAL, "boss@example.org"));
  await store.remove("calendar-test/other.ics");
  expect(realMails()).toEqual([]);
  expect(changesOf((await project.run("verify", "--json")).json)).toEqual([`delete ${REVIEW}`]);
});

test("seeding, repairing and removing mail nobody real, whatever a test has left", async () => {
  await using radicale = await mailingRadicale({ include: "data" });
  const { project, sink, realMails } = radicale;
  await project.must("recreate");
  expect(sink.take().filter((address) => address.startsWith("boss"))).toEqual([`${REAL}.invalid`]);

  const home = clientsOf(await project.open()).radicale;
  const leaveInvitations = async () => {
    await home.must("PUT", REVIEW, invitation("review"));
    await home.must("PUT", "calendar-test/extra.ics", invitation("extra"));
    await home.must("MKCALENDAR", "extra/");
    await home.must("PUT", "extra/a.ics", invitation("a"));
    expect(realMails()).toEqual([REAL]);
  };
  await leaveInvitations();
  expect(changesOf(await project.must("reset"))).toEqual([
    "delete calendar-test/extra.ics",
    "delete extra/",
    `update ${REVIEW}`,
  ]);
  expect([realMails(), (await project.must("verify", "--deep")).changes]).toEqual([[], []]);
  await leaveInvitations();
  await project.must("destroy", "--yes");
  expect(realMails()).toEqual([]);
});

test("a reset stops at an event that was seeded with a real address, and recreate replaces it silently", async () => {
  await using radicale = await mailingRadicale({ include: "data" });
  const { project, realMails, stored } = radicale;
  await seedWithRealAddress(project);
  await project.write("maildir/stray", "");
  const before = await stored();
  expect(realMails()).toEqual([REAL]);

  const { code, stderr } = await project.run("reset");
  expect([code, stderr]).toEqual([3, expect.stringMatching(/review\.ics[^]*mcptest recreate/)]);
  expect([await stored(), await project.read("maildir/stray")]).toEqual([before, ""]);
  expect(changesOf(await project.must("recreate"), "radicale")).toEqual([`update ${REVIEW}`]);
  expect([realMails(), (await project.must("verify", "--deep")).changes]).toEqual([[], []]);
});

test("destroy mails nobody where it has to empty the calendars one by one", async () => {
  const settings = { rights: { permit_delete_collection: "False" } };
  await using radicale = await mailingRadicale({ include: "data" }, { settings });
  await seedWithRealAddress(radicale.project);
  expect(radicale.realMails()).toEqual([REAL]);
  await radicale.project.run("destroy", "--yes");
  expect(Object.keys(await radicale.stored()).filter((path) => path.endsWith(".ics"))).toEqual([]);
  expect(radicale.realMails()).toEqual([]);
});

test("a seed that was written without the builders cannot bring a real attendee", async () => {
  await using radicale = await mailingRadicale({ seeds: "seeds.mjs" });
  const builders = new URL("../../../dist/seeds/builders.js", import.meta.url).href;
  await radicale.project.write(
    "seeds.mjs",
    `import { event } from "${builders}";
     const seed = event("raw", { about: "Raw", summary: "Raw", description: "", start: "2099-01-01T09:00", end: "2099-01-01T10:00" });
     export default [{ ...seed, content: { ...seed.content, attendees: [{ name: "", address: "${REAL}" }] } }];`,
  );
  const { code, stderr } = await radicale.project.run("recreate");
  expect([code, stderr]).toEqual([1, expect.stringContaining("raw: it has an attendee with a real address")]);
  expect(radicale.realMails()).toEqual([]);
});

test.for(["known", "unknown", "gone"])(
  "an adoption stops before any write at a real attendee, with the password %s",
  async (password) => {
    await using radicale = await mailingRadicale(
      { serverConfig: { file: "config.json" } },
      { htpasswd: `${loginLine("mcptest")}\n` },
    );
    const { project, server, realMails, stored } = radicale;
    const users = password === "known" ? { mcptest: REAL_PASSWORD } : {};
    await project.write("config.json", JSON.stringify({ radicale_users: { anna: "x", ...users } }));
    await server.as("mcptest").must("MKCALENDAR", "old/");
    await server.as("mcptest").must("PUT", "old/party.ics", invitation("party"));
    if (password === "gone") await writeFile(server.config.htpasswd, `${loginLine("anna")}\n`);
    const state = async () => [await stored(), await readFile(server.config.htpasswd, "utf8")];
    const before = await state();
    expect(realMails()).toEqual([REAL]);

    const { code, stderr } = await project.run("recreate", "--adopt", "mcptest");
    expect([code, stderr]).toEqual([3, expect.stringContaining("old/party.ics")]);
    expect(stderr).toContain(`Move their files from ${server.storageOf("mcptest")}`);
    expect(await state()).toEqual(before);
    expect(await readdir(project.folder)).not.toContain("maildir");

    await rename(join(server.storageOf("mcptest"), "old/party.ics"), join(server.folder, "party.ics"));
    await project.must("recreate", "--adopt", "mcptest");
    expect(realMails()).toEqual([]);
  },
);
