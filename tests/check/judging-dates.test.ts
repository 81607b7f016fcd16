// The dates of mails, tasks and to-dos.
import { describe, expect, test } from "vitest";
import { Scripted } from "./scripted.js";

const account = new Scripted(["base", "quirks"]);
const { manifest } = account;

function verdict(id: string, reply: object): Promise<string> {
  const args = id.includes(".read/") ? { args: {} } : {};
  return account.verdict(id, id.includes(".read/") ? reply : [reply], args);
}

describe("a mail sent at 08:15 UTC", () => {
  const { subject, from, text } = manifest.expect("welcome-mail", "mail");
  const mail = { subject, from: from.address, body: text.join("\n") };

  test.each([
    ["2026-01-05T09:15:00+01:00", /^passed/],
    ["Mon, 5 Jan 2026 03:15:00 -0500", /^passed/],
    ["2026-01-05 09:15", /^passed/],
    ["2026-01-05", /^passed/],
    ["2026-01-05T15:15:00Z", /dates the mail/],
    ["Mon, 05 Jan 2026 15:15:00 GMT", /dates the mail/],
    ["2026-01-05 15:15", /dates the mail/],
    ["2026-01-06", /dates the mail/],
    [null, /empty date/],
  ])("dated %s", async (date, expected) => {
    for (const verb of ["search", "read"])
      expect(await verdict(`mail.${verb}/welcome-mail`, { ...mail, date })).toMatch(expected);
  });

  test.each([
    [{}, /^failed: The reply has no date at all/],
    [{ time: "2026-01-05T08:15:00Z" }, /^passed/],
    [{ time: "2026-01-05T15:15:00Z" }, /dates the mail/],
    [{ date: "5.1.26 09:15" }, /^passed/],
    [{ date: "5 gennaio 2026" }, /^unchecked/],
  ])("needs its date only where it is read: %j", async (fields, expected) => {
    expect(await verdict("mail.search/welcome-mail", { ...mail, ...fields })).toMatch(/^passed/);
    expect(await verdict("mail.read/welcome-mail", { ...mail, ...fields })).toMatch(expected);
  });
});

test("a mail from another zone may be on its sender's clock", async () => {
  const mail = { subject: "Nachricht aus Pune", date: "2026-02-12 01:30" };
  expect(await verdict("mail.search/date-header-with-comment", mail)).toMatch(/^passed/);
});

test.each([
  ["started-task", "2026-12-15T16:00:00Z", /^passed/],
  ["started-task", "2026-12-15 17:00", /^passed/],
  ["started-task", "2026-12-15", /^passed/],
  ["started-task", "2026-12-15 23:00", /is due/],
  ["started-task", "15.12.2026, 17:00 Uhr", /^passed/],
  ["started-task", "16. Dezember 2026", /is due/],
  ["started-task", null, /empty date/],
  ["open-task", "2026-12-11", /^passed/],
  ["open-task", "2026-12-10T23:00:00Z", /^passed/],
  ["open-task", "2026-12-11T23:59:59-08:00", /^passed/],
  ["open-task", "2026-12-10", /is due/],
])("%s, due %s", async (id, due, expected) => {
  const { summary, description } = manifest.expect(id, "task");
  for (const verb of ["search", "read"])
    expect(await verdict(`tasks.${verb}/${id}`, { summary, description, due })).toMatch(expected);
});

test("a task needs its date only where it is read", async () => {
  const { summary, description } = manifest.expect("open-task", "task");
  const task = { summary, description, created: "2026-07-01T08:00:00Z" };
  expect(await verdict("tasks.search/open-task", task)).toMatch(/^passed/);
  expect(await verdict("tasks.read/open-task", task)).toMatch(/no date at all/);
});

test("a to-do's due time is held as a task's", async () => {
  const todo = manifest.ofKind("note").find((note) => note.todo?.due === "2026-09-01T07:00:00Z");
  const dueAt = (due: string) => verdict(`notes.search/${todo?.id}`, { title: todo?.title, due });
  expect(await dueAt("2026-09-01 09:00")).toMatch(/^passed/);
  expect(await dueAt("2026-09-01 14:00")).toMatch(/is due/);
});
