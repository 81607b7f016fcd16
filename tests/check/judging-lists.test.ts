import { posix } from "node:path";
import { expect, test } from "vitest";
import { titleOf, placeOf } from "../../dist/checks/mapping/subjects.js";
import { Scripted, refusal, type Script } from "./scripted.js";

const account = new Scripted(["base", "quirks"]);
const { manifest } = account;
const beside = (id: string) =>
  manifest.items.filter(
    (item) => item.kind === manifest.get(id).kind && placeOf(item) === placeOf(manifest.get(id)),
  );
const titles = (id: string) => beside(id).map(titleOf);
const uid = (id: string) => manifest.get(id, "note").uid;

const INBOX = titles("welcome-mail");
const GAUGES = titles("more-than-one-page")
  .filter((title) => title !== "Rain gauge 2025-06-15")
  .slice(0, 100);
const MEETINGS = ["notes-share-title", "notes-share-title-second", "notes-share-title-third"];
const meetings = (ids: string[]) => ids.map((id) => ({ id: uid(id), title: "Board meeting" }));
const LIVE = "Paint for the kitchen";
const TRASHED = "Paint for the kitchen, first idea";
const folder =
  (change = (name: string) => name, from = manifest) =>
  ({ path }: Record<string, string>) =>
    [...from.containers("folder"), ...from.ofKind("file")]
      .filter((one) => posix.dirname(one.path) === path)
      .map((one) => change(posix.basename(one.path)));

// prettier-ignore
test.each<[string, string, Script, RegExp]>([
  ["its own subject", "mail.search/invoice-mail", "1. Rechnung (Jörg)", /^passed/],
  ["a reply to it", "mail.search/invoice-mail", "1. Re: Rechnung", /lacks "invoice-mail"/],
  ["a reply to it, in JSON", "mail.search/invoice-mail", [{ subject: "Re: Rechnung" }], /lacks "invoice-mail"/],
  ["an echo", "mail.search/invoice-mail", (args) => args, /lacks/],
  ["an echo that begins with the title", "notes.search/attachment-note", ({ query }) => `No hits for ${query}`, /lacks/],
  ["a longer title", "notes.list/trashed-note-neighbour", [{ title: TRASHED, deleted: true }], /lacks "trashed-note-neighbour"/],
  ["all subjects", "mail.list/welcome-mail", INBOX, /^passed: 8 of 8/],
  ["one subject less", "mail.list/welcome-mail", INBOX.slice(1), /does not say that it was cut/],

  ["100 of 211 in silence", "notes.list/more-than-one-page", GAUGES, /does not say that it was cut/],
  ["has_more: true", "notes.list/more-than-one-page", { items: GAUGES, has_more: true }, /^passed: Cut/],
  ["has_more: false", "notes.list/more-than-one-page", { items: GAUGES, has_more: false }, /^failed/],
  ["truncated: false", "notes.list/more-than-one-page", { items: GAUGES, truncated: false, nextCursor: null }, /^failed/],
  ["a cursor", "notes.list/more-than-one-page", { items: GAUGES, nextCursor: "x1" }, /^passed/],
  ["100 of 211", "notes.list/more-than-one-page", `Showing 100 of 211\n${GAUGES.join("\n")}`, /^passed/],
  ["100 of 100", "notes.list/more-than-one-page", `Showing 100 of 100\n${GAUGES.join("\n")}`, /^failed/],
  ["a notice and nothing else", "mail.list/welcome-mail", "Truncated.", /has only 0/],
  ["an id as the cursor", "notes.search/plain-note", { items: ["Idee: Einfallseisvogel"], nextCursor: uid("table-note") }, /^passed/],
  ["another id as a hit", "notes.search/plain-note", ["Idee: Einfallseisvogel", uid("table-note")], /also has/],
  ["no hits where quirks outnumber the ordinary mail", "mail.search/many-hits", "No hits", /does not say that it was cut/],
  ["a search cut in silence", "notes.search/many-hits", GAUGES.slice(0, 30), /does not say that it was cut/],
  ["a search cut with a notice", "notes.search/many-hits", [...GAUGES.slice(0, 30), "Narrow the query."], /^passed: 30 of/],

  ["each id", "notes.list/notes-share-title", meetings(MEETINGS), /^passed/],
  ["the title three times", "notes.list/notes-share-title", "Board meeting\n".repeat(3), /^passed/],
  ["the title once", "notes.list/notes-share-title", "Board meeting", /lacks/],
  ["one id three times", "notes.list/notes-share-title", meetings(MEETINGS.map(() => "notes-share-title")), /lacks/],
  ["a namesake", "notes.search/notes-share-title", meetings(MEETINGS.slice(1, 2)), /lacks/],
  ["its own notebook", "notes.list/notebooks-share-name", "Statutes of 1998", /^passed/],
  ["both notebooks", "notes.list/notebooks-share-name", "Statutes of 1998\nThe old flat", /also has/],
  ["no trash", "notes.list/trashed-note", LIVE, /^passed/],
  ["marked trash", "notes.list/trashed-note", `${LIVE}\n${TRASHED} (deleted)`, /^passed/],
  ["unmarked trash", "notes.list/trashed-note", [{ title: LIVE }, { title: TRASHED, deleted_time: 0 }], /from the trash/],
  ["nothing at all", "notes.search/trashed-note", "No hits", /lacks/],
  ["a whole preview", "notes.search/emoji-at-snippet-cut", [{ title: "Guest book, left page", preview: "🌻" }], /^passed/],
  ["half an emoji", "notes.search/emoji-at-snippet-cut", [{ title: "Guest book, left page", preview: "\ud83c" }], /surrogate/],
  ["a date in 1970", "notes.search/todo-zero-timestamps", "Oil the gate, due 1970-01-01", /faulty reader/],
  ["a done to-do", "notes.search/done-todo-note", "Rechnung 2026-0042 bezahlen\nTODO_COMPLETED: true", /^passed/],
  ["a done to-do as open", "notes.search/done-todo-note", "Rechnung 2026-0042 bezahlen\nTODO_COMPLETED: false", /as open/],
  ["an open to-do as done", "notes.search/open-todo-note", [{ title: "Angebot für einen Speicher einholen", isDone: true }], /as done/],
  ["a plain note", "notes.search/plain-note", [{ title: "Idee: Einfallseisvogel", todo_completed: 0 }], /^passed/],
  ["every term", "notes.search/cjk-text-without-spaces", "From the partner garden in Suzhou", /^passed/],
  ["only the Latin term", "notes.search/cjk-text-without-spaces", ({ query }) => (query === "Hanziheron" ? "From the partner garden in Suzhou" : ""), /lacks/],

  ["exact names", "files.list/name-with-percent-20", folder(), /^passed/],
  ["names decoded twice", "files.list/name-with-percent-20", folder((name) => name.replace("%20", " ")), /lacks "name-with-percent-20"/],
  ["composed names", "files.list/name-decomposed-hangul", folder((name) => name.normalize()), /not exactly/],
  ["a folder's name cut at #", "files.list/name-with-hash", folder((name) => name.replace("#3", "")), /lacks the folder "Beet #3"/],

  ["no date", "mail.search/date-header-missing", [{ subject: "Scan vom Kopierer", date: null }], /^passed/],
  ["the time of reading", "mail.search/date-header-missing", [{ subject: "Scan vom Kopierer", date: "2031-05-05T10:00:00Z" }], /dates the mail/],
  ["the stated day", "mail.search/date-header-nonstandard", "Subject: Bericht des Wechselrichters\nDate: Wed, 11 Feb 2026", /^passed/],
  ["another day", "mail.search/date-header-nonstandard", "Subject: Bericht des Wechselrichters\nDate: Mon, 5 May 2031", /dates the mail/],
  ["its flags", "mail.search/maildir-keyword-flags", [{ subject: "Jahresplanung", flags: ["\\Seen", "$Forwarded"], draft: false }], /^passed/],
  ["keywords as flags", "mail.search/maildir-keyword-flags", [{ subject: "Jahresplanung", flags: ["\\Seen", "\\Draft"] }], /"draft" is wrong/],
  ["the decoded folder", "mail.list/folder-name-modified-utf7", ({ folder }) => (folder === "Entwürfe" ? "Ablage Entwurfselritze" : ""), /^passed/],

  ["the current date", "tasks.list/recurring-task", [{ title: "Pacht zahlen Jahresringquappe", due: "2027-01-20" }], /^passed/],
  ["its rule", "tasks.list/recurring-task", [{ title: "Pacht zahlen Jahresringquappe", due: "2024-01-20", recurring: true }], /^passed/],
  ["only the first date", "tasks.list/recurring-task", [{ title: "Pacht zahlen Jahresringquappe", uid: "recurring-task@mcptest.example", due: "2024-01-20", recurring: false }], /is due "2024/],
  ["an open task", "tasks.search/open-task", [{ title: "Förderantrag Antragsreiher einreichen", status: "NEEDS-ACTION" }], /^passed/],
  ["an open task as done", "tasks.search/open-task", [{ title: "Förderantrag Antragsreiher einreichen", status: "COMPLETED" }], /as done/],
  ["a group", "contacts.list/group-card", [{ name: "Gießdienst", kind: "group" }, "Ilse Regenthal", "Bastian Tropfinger"], /^passed/],
  ["a person", "contacts.list/group-card", [{ name: "Gießdienst", uid: manifest.get("group-card", "contact").uid, isGroup: false }, "Ilse Regenthal", "Bastian Tropfinger"], /as a person/],
  ["no year", "contacts.search/birthday-without-year", [{ path: "birthday-without-year.vcf", name: "Ottilie Sandkuhl", birthday: "--0412" }], /^passed/],
  ["a made-up year", "contacts.search/birthday-without-year", [{ name: "Ottilie Sandkuhl", birthday: "1900-04-12" }], /has a year/],
  ["the raw card", "contacts.search/tel-as-uri", "BEGIN:VCARD\nFN:Urs Tellenbach\nTEL;VALUE=uri:tel:+49-171-3920071\nEND:VCARD", /^unchecked/],
  ["a long photo", "contacts.search/large-embedded-photo", [{ name: "Philippa Lichtenau", photo: "QUJD".repeat(9000) }], /takes \d+ characters/],
  ["the company", "contacts.search/organisation-only", "Brunnenbau Tiefental", /^passed/],
])("judges %s in %s", async (_, id, script, verdict) => {
  expect(await account.verdict(id, script)).toMatch(verdict);
});

test("takes a notebook's bare title only where the server sees that it is ambiguous", async () => {
  const byTitle = (script: Script) =>
    account.verdict("notes.list/notebooks-share-name", script, { args: { name: "{notebook.title}" } });
  expect(await byTitle(refusal("Two notebooks have that title"))).toMatch(/^passed/);
  expect(await byTitle("Statutes of 1998")).toMatch(/lacks "notebooks-share-name-other"/);
});

test("does not take one hit for many", async () => {
  const verdict = await new Scripted(["base"]).verdict("notes.search/many-hits", "Idee: Einfallseisvogel");
  expect(verdict).toMatch(/^unchecked: No word finds several/);
});

test("asks for more than there is, and holds a declared cap", async () => {
  const limited = { args: { notebook: "{notebook.id}", limit: "{limit}" } };
  const page = ({ limit }: Record<string, string>) => titles("more-than-one-page").slice(0, Number(limit));
  const id = "notes.list/more-than-one-page";
  expect(await account.verdict(id, page, limited)).toBe("passed: 211 of 211 items.");
  expect(await account.verdict(id, page, { ...limited, cap: 50 })).toMatch(/does not say that it was cut/);
});

test("leaves other collections unchecked only for a mapping that is fixed to one", async () => {
  const verdict = (args: object, script: Script) =>
    account.verdict("tasks.list/task-in-namesake-list", script, { args });
  expect(await verdict({ url: "{radicale.calendarUrl}" }, "")).toMatch(
    /^unchecked: .*fixed to calendar-test/,
  );
  expect(await verdict({}, "")).toMatch(/^failed/);
  const own = ({ path }: Record<string, string>) =>
    path === "/mcptest/quirks-family-tasks/" ? "Blumen besorgen Listenlippfisch" : "";
  expect(await verdict({ path: "{calendar.path}" }, own)).toMatch(/^passed/);
});

test("makes few checks of the large preset, and wants each landmark or a notice", async () => {
  const large = new Scripted(["large"]);
  for (const operation of [
    "events.list",
    "contacts.read",
    "files.list",
    "mail.read",
    "notes.list",
    "notes.search",
  ])
    expect(large.checksOf(large.connector(operation)).length).toBeLessThan(25);
  const newest = large.manifest
    .ofKind("mail")
    .filter(({ marker }) => !marker)
    .slice(0, 2000);
  const lines = newest.map((item) => `${item.path} ${titleOf(item)}`);
  expect(await large.verdict("mail.search/large-oldest-mail", "No hits.")).toMatch(
    /does not say that it was cut/,
  );
  expect(await large.verdict("mail.search/large-oldest-mail", "Stopped after 2,000 messages.")).toMatch(
    /^passed: Cut/,
  );
  expect(await large.verdict("mail.list/large-oldest-mail", lines)).toMatch(/does not say that it was cut/);
  const all = folder(undefined, large.manifest);
  expect(await large.verdict("files.list/large-last-folder-file", all)).toMatch(/^passed/);
  expect(await large.verdict("files.list/large-last-folder-file", (args) => all(args).slice(0, 100))).toMatch(
    /lacks the folder/,
  );
  expect(await large.verdict("files.search/large-deepest-file", "large/wide/Zuletzt/fund.txt")).toMatch(
    /lacks/,
  );
});
