import { readdir, readFile, rm, utimes } from "node:fs/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { ALL_OFF, changesOf, CHECKOUT, Project } from "../support/project.js";
import { MAIL } from "../own-data/exports.js";

const MAIL_ONLY = { ...ALL_OFF, mail: { root: "maildir" } };
const documented = /```ts\n(import \{ addDays[^]*?)```/.exec(
  await readFile(`${CHECKOUT}/docs/own-data.md`, "utf8"),
)![1]!;

test("the documented module of typed seeds is generated, with its answer key and containers", async () => {
  await using project = await Project.create({ ...ALL_OFF, seeds: "my-seeds.ts" });
  await project.write("my-seeds.ts", documented);
  await project.must("generate");
  const { manifest } = await project.open();
  expect(manifest.presets).toEqual(["base"]);
  expect(manifest.get("tokyo-call")).toMatchObject({
    preset: "own",
    expect: { occurrences: [{ start: "2026-12-09T00:00:00Z" }] },
  });
  expect((await manifest.read(manifest.get("tokyo-call"))).toString()).toContain("TZID:Asia/Tokyo");
  expect(manifest.containers("notebook").map(({ path }) => path)).toEqual(
    expect.arrayContaining(["Work", "Work/Offers"]),
  );
});

test.for([
  ["export default 5", /my-seeds.mjs: expected a list of seeds/],
  [
    'import { pdf } from "mcptest/seeds"; export default [pdf()]',
    /`pdf` is not exported.* has addDays, attach/,
  ],
  ["export default [null]", /entry 1 is not what a builder gives/],
  ["export default [", /my-seeds.mjs, line 3: .*Unexpected token/],
  ['export default [file("../x", "a.txt", { about: "", content: text("a") })]', /"..\/x" needs an id/],
  ['export default [file("x", "../a.txt", { about: "", content: text("a") })]', /could lead out/],
  ['export default [file("x", "a.txt", { about: "", content: 5 })]', /"x" has a wrong `content`/],
  ['export default [file("x", "a.txt", { about: "", content: text(times.a.b) })]', /my-seeds.mjs, line 3: /],
  ['export default [file("x", "a.txt", { about: 5, content: text("a") })]', /"x" has a wrong `about`/],
  [
    'export default [file("plain-text", "a.txt", { about: "", content: text("a") })]',
    /Two seeds have the id "plain-text"/,
  ],
  [
    'export default [{ ...file("x", "calendar-test/x.ics", { about: "", content: text("a") }), kind: "event", uid: "x" }]',
    /must be made with `event\(\)`/,
  ],
  ['export default [event("x", { ...times, source: ["BEGIN:VTIMEZONE"] })]', /must be made with `event\(\)`/],
  [
    'export default [{ ...event("x", times), kind: "contact", content: text("BEGIN:VCALENDAR") }]',
    /must be made with `contact\(\)`/,
  ],
  [
    'export default [event("x", { ...times, zone: "BST" })]',
    /`zone`: it is "BST". Write a name of the tz database/,
  ],
  ['export default [inCollection("a/b", event("x", times))]', /"x" has the collection "a\/b"/],
  [
    'export default [event("x", { ...times, end: "1 January, 10:00" })]',
    /"x" has a wrong `end`: it is "1 January/,
  ],
  [
    'export default [event("x", { ...times, uid: "u" }), task("y", { about: "", summary: "", description: "", status: "NEEDS-ACTION", uid: "u" })]',
    /"x" and "y" are both at/,
  ],
] as const)("a module with `%s` gives a clear error", async ([code, message]) => {
  await using project = await Project.create({ ...ALL_OFF, seeds: "my-seeds.mjs" }, { generated: false });
  await project.write(
    "my-seeds.mjs",
    `import { event, file, inCollection, task, text } from "mcptest/seeds";
    const times = { about: "", summary: "", description: "", start: "2026-01-01T09:00", end: "2026-01-01T10:00" };
    ${code}`,
  );
  const result = await project.run("generate");
  expect(result.code).not.toBe(0);
  expect(result.stderr).toMatch(message);
});

test("`exclude` switches items off, keeps the mails that attach them, and warns of an id that fits nothing", async () => {
  await using project = await Project.create({
    ...ALL_OFF,
    exclude: ["oversize-file", "*-audio", "overzise"],
  });
  const { warnings } = await project.must("generate");
  const { manifest } = await project.open();
  expect(manifest.items.filter(({ id }) => /^oversize|-audio$/.test(id))).toEqual([]);
  expect(await readdir(project.path("output/fixtures/files/testdata"))).not.toContain("audio");
  expect(manifest.expect("audio-mail", "mail").attachments).toEqual([
    { name: expect.any(String), mediaType: "audio/mpeg" },
  ]);
  expect(warnings).toEqual([expect.stringContaining('"overzise", which fits no item')]);
});

test("a reset follows the include folder and the config, and a touched file is no difference", async () => {
  await using project = await Project.create({ ...MAIL_ONLY, include: "data" });
  const inMaildir = async () => changesOf(await project.must("reset"), "mail").join();
  await project.write("data/mail/own/INBOX/a.eml", MAIL);
  await project.must("recreate");
  expect((await project.must("reset")).changes).toEqual([]);

  await utimes(project.path("data/mail/own/INBOX/a.eml"), 1, 1);
  expect((await project.must("verify")).changes).toEqual([]);
  await project.write("data/mail/own/INBOX/a.eml", Buffer.concat([MAIL, Buffer.from("PS\r\n")]));
  expect(await project.run("verify")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("out of date"),
  });
  expect(await inMaildir()).toMatch(/^update own\/INBOX\/cur\/[^,]*,S$/);
  await project.configure(MAIL_ONLY);
  expect(await inMaildir()).toBe("delete own/");
});

test("where a missing fixture is made again from changed seeds, every backend follows the new manifest", async () => {
  await using project = await Project.create({ ...MAIL_ONLY, radicale: {}, seeds: "my-seeds.mjs" });
  await project.write(
    "my-seeds.mjs",
    `import { event } from "mcptest/seeds";
    const times = { about: "", description: "", start: "2026-01-01T09:00", end: "2026-01-01T10:00" };
    export default [event("mine", { ...times, summary: process.env.SUMMARY ?? "First" })];`,
  );
  // A process runs the module once, so this one learns of the change only when it needs a fixture.
  await using account = await project.open();
  await account.recreate();
  vi.stubEnv("SUMMARY", "Second");
  onTestFinished(() => void vi.unstubAllEnvs());
  await rm(project.path("output/fixtures/mail"), { recursive: true });
  await rm(project.path("maildir/mcp-test-mail/Sent"), { recursive: true });
  expect(changesOf(await account.reset(), "radicale")).toEqual([expect.stringMatching(/^update .*mine/)]);
  expect((await project.must("verify")).changes).toEqual([]);
});
