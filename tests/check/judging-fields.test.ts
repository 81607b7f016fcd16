// The fields that a reply shows beside an item's name, and what a write leaves in the backend.
import { expect, test } from "vitest";
import { requireStored } from "../../dist/checks/judges/stored.js";
import { markerChecks } from "../../dist/checks/layers/smoke.js";
import { fillFields } from "../../dist/checks/mapping/placeholders.js";
import { fieldsOf } from "../../dist/checks/stores/dav-fields.js";
import { Scripted, type Script } from "./scripted.js";

const account = new Scripted(["base", "quirks"]);
const { manifest } = account;
const joerg = manifest.expect("joerg-mueller", "contact");
const card = { name: joerg.fullName, emails: joerg.emails, phones: joerg.phones };
const gustav = (type: string) => [
  {
    name: "Gustav Laubinger",
    phones: [
      { number: "+49 171 3920073", type: "cell" },
      { number: "+49 221 4710204", type },
    ],
  },
];
const ottilie = JSON.stringify({ name: "Ottilie Sandkuhl", birthday: "--0412", etag: '"a1987f"' });
const plain = manifest.get("plain-note", "note");
const trashed = manifest.get("trashed-note", "note");
const binned = { title: trashed.title, body: manifest.expect(trashed.id, "note").body };

// prettier-ignore
test.each<[string, string, Script, RegExp]>([
  ["a right note", "contacts.search/joerg-mueller", [{ ...card, note: joerg.note }], /^passed/],
  ["a shortened note", "contacts.search/joerg-mueller", [{ ...card, note: "Hat die Solaran…" }], /^passed/],
  ["escapes left in", "contacts.read/joerg-mueller", { ...card, note: joerg.note.replace(/,/g, "\\,") }, /escape left in/],
  ["another's organisation", "contacts.search/joerg-mueller", [{ ...card, company: "Acme" }], /organisation is wrong/],
  ["a wrong birthday", "contacts.search/ayse-yildirim", [{ name: "Ayşe Yıldırım", birthday: "01.03.1988" }], /birthday is wrong/],
  ["a read with few fields", "contacts.read/joerg-mueller", card, /^passed: .*leaves out the organisation, address.*note/],
  ["a custom label", "contacts.search/grouped-properties", gustav("Laube"), /^passed/],
  ["a lost label", "contacts.search/grouped-properties", gustav("other"), /lacks its label/],
  ["JSON after prose", "contacts.search/birthday-without-year", `Found: ${ottilie}`, /^passed/],
  ["JSON in JSON", "contacts.search/birthday-without-year", { content: [], structuredContent: { result: ottilie } }, /^passed/],
  ["a note's own times", "notes.search/plain-note", [{ title: plain.title, is_todo: 0, created_time: Date.parse(plain.created) }], /^passed/],
  ["a note as a to-do", "notes.search/plain-note", [{ title: plain.title, is_todo: 1 }], /to-do mark is wrong/],
  ["a wrong time of change", "notes.search/plain-note", [{ title: plain.title, updated: "2031-05-05T10:00:00Z" }], /was changed/],
  ["the times of a note that links to it", "notes.search/plain-note", [{ id: plain.uid, title: plain.title }, { preview: `:/${plain.uid}`, created: "2031-05-05" }], /^passed/],
  ["a trashed note as live", "notes.read/trashed-note", binned, /from the trash/],
  ["a trashed note as such", "notes.read/trashed-note", { ...binned, deleted: true }, /^passed/],
  ["a wrong location", "events.search/timed-event", "Zahnärztin Dr. von Weißdorn | location=Bahnhof", /location is wrong/],
  ["the item's id as the only cursor", "notes.search/plain-note", { items: [], after: plain.uid }, /lacks/],
  ["another's id as the cursor", "notes.search/plain-note", { items: [plain.title], cursor: trashed.uid }, /^passed/],
])("judges %s", async (_, id, script, verdict) => {
  expect(await account.verdict(id, script, id.includes(".read/") ? { args: {} } : {})).toMatch(verdict);
});

const CARD =
  "BEGIN:VCARD\nVERSION:3.0\nN:Roth;Eva;Maria;Dr.;\nFN:Eva Roth\nTEL;TYPE=WORK,FAX:1\nitem1.TEL:2\nitem1.X-ABLabel:Laube\nNOTE:old\nEND:VCARD";
// prettier-ignore
test.each<[string, Record<string, string>, [string, string], RegExp?]>([
  ["other notation", {}, ["TYPE=WORK,FAX", "TYPE=fax;TYPE=work"]],
  ["a lost type", {}, ["WORK,FAX", "WORK"], /parameters of tel 1/],
  ["a label cut loose", {}, ["item1.TEL", "TEL"], /parameters of tel 2/],
  ["a lost title", { givenName: "Eva" }, ["Maria;Dr.", ";"], /other parts of the name/],
  ["one number replaced", { phone: "3" }, ["FAX:1", "FAX:3"]],
])("judges a card's update with %s", (_, sent, change, failure) => {
  const fields = fieldsOf("contacts", CARD.replace("old", "new").replace(...change));
  const judge = () => requireStored({ fields }, { note: "new", ...sent }, fieldsOf("contacts", CARD));
  if (failure) expect(judge).toThrow(failure);
  else expect(judge).not.toThrow();
});

test("lets a changed occurrence follow its series only in what it had not changed", () => {
  const [title, place] = ["occurrence 2026-12-23: title", "occurrence 2026-12-23: location"];
  const before = { title: "Choir", location: "Hall", [title]: "Choir", [place]: "Church" };
  const sent = { title: "New", location: "Room" };
  const renamed = { ...before, ...sent, [title]: "New" };
  expect(() => requireStored({ fields: renamed }, sent, before)).not.toThrow();
  expect(() => requireStored({ fields: { ...renamed, [place]: "Room" } }, sent, before)).toThrow(/location/);
});

test("reads a time in a zone that the item names but does not define", () => {
  const event =
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART;TZID=America/Lima:20270101T100000\nDURATION:PT1H\nEND:VEVENT\nEND:VCALENDAR";
  expect(fieldsOf("events", event)).toMatchObject({
    start: "2027-01-01T15:00:00Z",
    end: "2027-01-01T16:00:00Z",
  });
});

test("leaves out a list whose placeholders have no value, since an empty one would clear the field", () => {
  expect(fillFields({ phones: ["{phone}"], note: "{note}", tags: [] }, { note: "a" })).toEqual({
    note: "a",
    tags: [],
  });
});

test("does not stop at tasks, of which the large preset has none", () => {
  const ops = { "tasks.list": { tool: "tasks" }, "events.list": { tool: "events" } };
  const checks = markerChecks(new Scripted(["large"]).connector("events.list", {}, { ops }));
  expect(checks.map(({ id, gate }) => [id, gate])).toEqual([
    ["read/events", "marker"],
    ["read/tasks", undefined],
  ]);
});
