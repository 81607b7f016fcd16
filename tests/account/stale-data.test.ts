import { rm } from "node:fs/promises";
import { afterEach, expect, test, vi } from "vitest";
import { ALL_OFF, changesOf, Project } from "../support/project.js";

const MAIL_ONLY = { ...ALL_OFF, mail: { root: "maildir" } };
const moduleWith = (top: string) => `import { mail } from "mcptest/seeds";
${top}
const person = { name: "A", address: "a@example.org" };
export default [mail("mine", "own/INBOX", {
  about: "", flags: "", date: "2026-01-01T00:00:00Z", from: person, to: [person], subject, paragraphs: [],
})];`;

afterEach(() => vi.useRealTimers());

test("a change to a module that the seeds import is a difference, which a reset seeds", async () => {
  await using project = await Project.create({ ...MAIL_ONLY, seeds: "seeds.ts" });
  await project.write("seeds.ts", moduleWith('import { subject } from "./subject.ts";'));
  await project.write("subject.ts", 'export const subject = "First";');
  await project.must("recreate");
  expect((await project.must("verify")).changes).toEqual([]);

  await project.write("subject.ts", 'export const subject = "Second";');
  expect(await project.run("verify")).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/Maildir +update +own\/INBOX[^]*fixtures are out of date/),
    stderr: "",
  });
  expect(changesOf(await project.must("reset"), "mail")).toEqual([expect.stringMatching(/^update own/)]);
  expect((await project.must("verify")).changes).toEqual([]);
});

test("after an upgrade, verify lists only what really differs", async () => {
  await using project = await Project.create({ ...MAIL_ONLY, seeds: "seeds.ts" });
  await project.write("seeds.ts", moduleWith('const subject = "First";'));
  await project.must("recreate");
  await rm(project.path("output/.stamps.json"));
  await rm(project.path("output/.custom-stamp.json"));
  expect((await project.must("verify")).changes).toEqual([]);

  await project.write("seeds.ts", moduleWith('const subject = "Second";'));
  expect(changesOf((await project.run("verify", "--json")).json)).toEqual([
    "update fixtures/mail/mine.eml",
    "update index.html",
    "update manifest.json",
    expect.stringMatching(/^update own/),
  ]);
});

test("seeds that read the clock are made anew once in each process", async () => {
  await using project = await Project.create({ ...MAIL_ONLY, seeds: "seeds.ts" });
  await project.write("seeds.ts", moduleWith("const subject = String(Date.now());"));
  await project.must("recreate");
  await using account = await project.open();
  expect(changesOf(await account.reset(), "mail")).toHaveLength(1);
  expect((await account.reset()).changes).toEqual([]);
});

test("a date that nobody chose follows the calendar, and one that an option gave stays", async () => {
  await using project = await Project.create({ ...ALL_OFF, radicale: {}, mail: {} });
  await project.must("recreate");
  await project.configure({ ...ALL_OFF, radicale: {}, mail: {}, date: undefined });
  await using account = await project.open();
  const dateAfterReset = async (today: string, options = {}) => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(`${today}T12:00`), shouldAdvanceTime: true });
    await account.reset(options);
    return account.manifest.referenceDate;
  };
  expect(await dateAfterReset("2026-12-30")).toBe("2026-12-07");
  expect(await dateAfterReset("2027-02-10", { only: ["mail"] })).toBe("2026-12-07");
  expect(changesOf(await account.verify(), "radicale")).not.toEqual([]);
  expect(await dateAfterReset("2027-02-10")).toBe("2027-02-01");
  expect((await account.verify({ deep: true })).ok).toBe(true);

  expect(await dateAfterReset("2027-02-10", { date: "2027-02-01" })).toBe("2027-02-01");
  expect(await dateAfterReset("2027-09-10")).toBe("2027-02-01");

  // An output folder with no word on why it has its date
  await account.reset({ date: "2027-02-03" });
  await rm(project.path("output/.choice.json"));
  expect(await dateAfterReset("2027-09-10")).toBe("2027-02-03");
  await account.reset({ date: "2027-02-01" });
  await rm(project.path("output/.choice.json"));
  expect(await dateAfterReset("2027-09-10")).toBe("2027-09-06");
});
