// What a user gets for a wrong first guess in a seeds module.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { loadOwnSeeds } from "../../generators/own-seeds.js";
import { collection } from "../../seeds/own.js";
import * as builders from "../../seeds/public.js";
import { catalogueOf } from "../support/catalogue.js";
import { made } from "./awkward-seeds.js";
import { filled, TEMPLATES } from "./templates.js";

// As plain JavaScript sees them.
const {
  addDays,
  attach,
  attachmentLink,
  csv,
  edge,
  event,
  file,
  inCollection,
  json,
  lines,
  mail,
  note,
  text,
} = builders as unknown as Record<keyof typeof builders, (...given: unknown[]) => object>;

const about = "";
const WRONG = [undefined, null, 5, -1.5, true, "hello", [], [5], {}, new Date(0), () => ""];

/** The value with each of its fields in turn replaced, and that field's name. */
function* variants(value: object, wrong: unknown, path = ""): Generator<[string, object]> {
  for (const [key, member] of Object.entries(value)) {
    const name = Array.isArray(value) ? `${path}[${key}]` : `${path}${path && "."}${key}`;
    const withMember = (other: unknown) => Object.assign(structuredClone(value), { [key]: other });
    yield [name, withMember(wrong)];
    if (typeof member === "object")
      for (const [inner, changed] of variants(member, wrong, name)) yield [inner, withMember(changed)];
  }
}

test.for(Object.keys(TEMPLATES))(
  "%s: a wrong value in any field is named, with what to write",
  async (id) => {
    const { fields, build } = TEMPLATES[id]!;
    const right = filled(fields, () => "Plain");
    await made(build(id, right));
    let refusals = 0;
    for (const wrong of WRONG) {
      for (const [field, given] of variants(right, wrong)) {
        const message = await loadOwnSeeds([build(id, given)], "2026-12-07").then(
          // An emptied list or a number in another place may be right, and must then be made.
          () => (typeof wrong === "string" ? "" : made(build(id, given)).then(() => "")),
          (error: Error) => error.message,
        );
        if (message === "") continue;
        refusals++;
        const [, named = "none"] =
          new RegExp(`"${id}" has a wrong \`(.+?)\`: .*\\. Write `).exec(message) ?? [];
        expect(named.startsWith(field) || field.startsWith(named), `${field}: ${message}`).toBe(true);
      }
    }
    expect(refusals).toBeGreaterThan(WRONG.length);
  },
);

const times = { about, summary: "", description: "", start: "2026-01-01T09:00", end: "2026-01-01T10:00" };
const letter = { about, title: "T", body: "", created: "2026-01-01T09:00:00Z" };
const metadata = { title: "T", author: "A", created: letter.created };
const holding = (content: unknown) => file("x", "x", { about, content });
const pdf = (...blocks: object[]) => holding({ format: "pdf", ...metadata, blocks, footer: "" });
const scan = (...page: string[]) => holding({ format: "scanned-pdf", ...metadata, pages: [page] });
const moving = (from: string) =>
  event("x", { ...times, repeat: { every: "week", move: [{ from, start: times.start, end: times.end }] } });
const picture = { format: "image", encoding: "png", width: 200, height: 99, picture: { scene: "sunflower" } };

const MISTAKES: [() => unknown, string][] = [
  [() => holding(5), '"x" has a wrong `content`: it is 5. Write a text, bytes'],
  [() => holding(Promise.resolve()), "a promise that lacks its `await`"],
  [() => holding(csv([["a"]])), '"x" has a wrong `content`: it is an object. Write `...csv(rows)`'],
  [() => holding({ format: "word" }), '`content.format`: it is "word". Write "text" or'],
  [() => holding(text(["a", "b"])), '`text()` in "x" has a wrong `rows[0]`: it is a list'],
  [() => file("x", "x", { about, ...csv([["a", 1]]) }), '`csv()` in "x" has a wrong `rows[0][1]`: it is 1'],
  [() => file("x", "x", { about, ...csv([["a"]], '"') }), '`csv()` in "x" has a wrong `delimiter`'],
  [() => file("x", "x", { about, ...json({ a: [NaN] }) }), '`json()` in "x" has a wrong `value.a[0]`'],
  [() => file("x", "x", { about, ...json(new Map()) }), "it is a Map"],
  [() => file("x", "x", 5), '"x" has a wrong last argument: it is 5. Write { about, marker, content'],
  [() => file("x", { about }), '"x" has a wrong `path`: it is an object'],
  [() => event(times), "`event()` needs an id in quotes as its first argument"],
  [() => event("x", { ...times, title: "" }), '"x" has a wrong `title`: there is no such field. Write one'],
  [() => event("x", { ...times, start: "2026-02-30T09:00" }), '`start`: it is "2026-02-30T09:00". Write'],
  [() => event("x", { ...times, end: "2026-01-02" }), "Write it in the form of 2026-01-01T09:00"],
  [() => event("x", { ...times, end: "2026-01-01T08:00" }), "Write a time after `start`"],
  [() => event("x", { ...times, repeat: { every: "day", count: 1e9 } }), "Write at most 10000"],
  [() => moving("2026-01-09T09:00"), '`repeat.move[0].from`: it is "2026-01-09T09:00". Write a start that'],
  [
    () => event("x", { ...times, marker: "Quail" }),
    '"x" has a wrong `marker`: "Quail" is nowhere in the item',
  ],
  [() => ({ ...collection("calendar", "c"), title: "\x1b" }), "`title`: it has the character U+001B"],
  [() => event("x", { ...times, attendees: [5] }), "Write { name, address, status }"],
  [
    () => event("x", { ...times, minutes: 30 }),
    '"x" has a wrong `minutes`: it is 30. Write either it or `end`',
  ],
  [() => event("x", { start: "2026-01-01", minutes: 30 }), "Write `end` for an all-day event"],
  [() => event("x", { minutes: "30" }), '`minutes`: it is "30". Write a whole number'],
  [() => event("x", { start: new Date("soon") }), '"x" has a wrong `start`: it is a Date. Write'],
  [() => event("x", { start: "2026-02-30T09:00:00Z" }), '`start`: it is "2026-02-30T09:00:00Z". Write'],
  [
    () => event("x", { start: new Date(0), zone: "Berlin!" }),
    '`zone`: it is "Berlin!". Write a name of the tz',
  ],
  [
    () => event("x", { start: "2026-10-25T01:30:00Z", zone: "Europe/Berlin" }),
    "Europe/Berlin shows 2026-10-25T02:30 twice",
  ],
  [() => builders.contact("x", { name: "A B", givenName: "A" }), "Write either it or `givenName`"],
  [
    () => note("x", "N", { ...letter, attachments: [holding(text())] }),
    "Write { name, content } or attach(file(…))",
  ],
  [() => note("y", "N", { ...letter, attachments: [attach(holding(5))] }), '"x" has a wrong `content`'],
  [() => note("x", "N", { ...letter, attachments: [attach("a.txt")] }), '`attach()` in "x" has a wrong'],
  [() => edge(inCollection("c", event("x", { ...times, summary: 5 }))), '"x" has a wrong `summary`'],
  [() => inCollection("c", holding(text())), "`inCollection()` in entry 1 has a wrong `seed`"],
  [() => ({ ...holding(text()), content: "hello" }), '"x" has a wrong `content`'],
  [() => ({ kind: "calender" }), 'entry 1 has a wrong `kind`: it is "calender"'],
  [() => [holding(text())], "entry 1 is not what a builder gives: it is a list. Write ... before it"],
  [() => addDays(new Date(), 1), "`addDays()` has a wrong argument: it is a Date. Write YYYY-MM-DD"],
  [() => addDays("2026-01-01", "1"), "Write a whole number of days"],
  [() => lines(["a", "b"]), "`lines()` has a wrong argument: it is a list"],
  [() => attachmentLink("x"), "Write what `file()` gives"],

  [
    () => event("x", { ...times, summary: "a\x1b" }),
    '"x" has a wrong `summary`: it has the character U+001B',
  ],
  [() => pdf({ paragraph: "a中" }), '`content.blocks[0].paragraph`: it has the character U+4E2D "中"'],
  [() => pdf({ paragraph: "word ".repeat(2000) }), "it is longer than a page"],
  [() => pdf(...Array(40).fill({ paragraph: "a" })), "Write `pages: 2`"],
  [() => scan("Title", "a🦄"), '"x" has a wrong `content.pages[0][1]`: it has the character U+1F984'],
  [() => scan("Title", "word ".repeat(30)), "`content.pages[0][1]`: it is too long for one line"],
  [() => scan(...Array(40).fill("Line")), "no room for this line"],
  [() => holding({ ...picture, caption: "中" }), "`content.caption`: it has the character U+4E2D"],
  [() => holding({ ...picture, caption: "word ".repeat(9) }), "too long for one line"],
  [
    () => holding({ format: "text-image", look: "photo", width: 400, height: 400, lines: ["שלום"] }),
    "`content.lines[0]`: it has the character U+05E9",
  ],
  [
    () => holding({ format: "encoded-text", charset: "windows-1252", text: "Łódź" }),
    '"x" has a wrong `content.text`: it has the character U+0141 "Ł", which windows-1252 lacks',
  ],
];

test.for(MISTAKES.map(([guess, message]) => ({ guess, message })))("$message", async ({ guess, message }) => {
  await expect(async () => made(guess())).rejects.toThrow(message);
});

const ada = { name: "Ada L", address: "Ada@example.org" };
const posted = (fields: object) =>
  mail("x", "own/INBOX", {
    about,
    flags: "FS",
    date: letter.created,
    from: ada,
    to: [],
    subject: "",
    paragraphs: [],
    ...fields,
  });
const sheet = (formula: string) =>
  holding({
    format: "xlsx",
    ...metadata,
    sheets: [{ name: "S", columns: [], rows: [[{ formula, result: 1 }]] }],
  });
const days = (end: string) => event("x", { ...times, start: "2026-01-01", end });

const SPELLINGS: Record<string, [typed: object, stored: object]> = {
  flags: [posted({ flags: "SFS" }), posted({})],
  sender: [posted({ from: { name: " Ada  L ", address: "Ada@Example.ORG" } }), posted({})],
  domain: [
    posted({ to: [{ ...ada, address: "a@Müller.example" }] }),
    posted({ to: [{ ...ada, address: "a@xn--mller-kva.example" }] }),
  ],
  fraction: [posted({ date: "2026-01-01T09:00:00.750Z" }), posted({})],
  reply: [posted({ inReplyTo: "a@b" }), posted({ inReplyTo: "<a@b>" })],
  attendee: [
    event("x", { ...times, attendees: [{ ...ada, name: "Ada L " }] }),
    event("x", { ...times, attendees: [ada] }),
  ],
  category: [event("x", { ...times, categories: ["", "a"] }), event("x", { ...times, categories: ["a"] })],
  day: [days("2026-01-01"), days("2026-01-02")],
  tag: [note("x", "N", { ...letter, tags: [" a "] }), note("x", "N", { ...letter, tags: ["a"] })],
  table: [
    pdf({ table: [["a", "b"], ["c"]] }),
    pdf({
      table: [
        ["a", "b"],
        ["c", ""],
      ],
    }),
  ],
  offset: [
    event("x", { start: "2026-01-01T10:00+01:00", minutes: 30 }),
    event("x", { start: "2026-01-01T09:00", end: "2026-01-01T09:30", zone: "UTC" }),
  ],
  date: [
    event("x", { start: new Date("2026-07-01T07:00:00.5Z"), zone: "Europe/Berlin" }),
    event("x", { start: "2026-07-01T09:00:00", end: "2026-07-01T10:00" }),
  ],
  "a length across a clock change": [
    event("x", { start: "2026-03-29T01:30", minutes: 60 }),
    event("x", { start: "2026-03-29T01:30", end: "2026-03-29T03:30" }),
  ],
  "an end alone": [event("x", { end: "2026-01-02" }), event("x", { start: "2026-01-01" })],
  "no time": [
    edge(inCollection("c", event("x"))),
    edge(inCollection("c", event("x", { start: "2026-12-07T09:00Z", end: "2026-12-07T10:00Z" }))),
  ],
  name: [
    builders.contact("x", { name: "Ada King Lovelace", email: "a@b.example" }),
    builders.contact("x", { givenName: "Ada King", familyName: "Lovelace", emails: { home: "a@b.example" } }),
  ],
  "a time on the clock": [
    note("x", "N", { created: "2026-01-01T10:00" }),
    note("x", "N", { created: letter.created }),
  ],
  text: [holding("a\n"), holding(text("a"))],
  recipient: [posted({ to: "a@b.example" }), posted({ to: [{ name: "", address: "a@b.example" }] })],
  formula: [sheet("=1"), sheet("1")],
};

test.for(Object.keys(SPELLINGS))("%s: another spelling gives the same fixture and key", async (name) => {
  const [typed, stored] = await Promise.all(
    SPELLINGS[name]!.map(async (seed) => JSON.parse(JSON.stringify(await made(seed)))),
  );
  expect(typed).toEqual(stored);
});

test("each builder needs no field", async () => {
  const { task, contact } = builders;
  const seeds = [event("a"), task("b"), contact("c"), file("d", "d"), mail("e", "own/INBOX"), note("f", "N")];
  const types = await Promise.all(seeds.map(async (seed) => (await made(seed)).expect.type));
  expect(types).toEqual(["event", "task", "contact", "text", "mail", "note"]);
});

test("beside a mail's `source`, the fields say what to expect and stay as they are", async () => {
  const from = { name: "=?x?q?a?=", address: "MAILER-DAEMON" };
  expect((await made(posted({ from, source: text("From: MAILER-DAEMON") }))).expect).toMatchObject({ from });
});

test("a CR is a line break in an event, and stays a CR in a text file and in a CSV's cell", async () => {
  expect((await made(event("x", { ...times, summary: "a\rb\r\nc" }))).expect).toMatchObject({
    summary: "a\nb\nc",
  });
  expect((await made(holding(text("a\rb")))).content).toMatchObject({ text: "a\rb\n" });
  expect(csv([["a\rb", "c"]])).toMatchObject({ content: { text: '"a\rb",c\r\n' } });
});

test("the checks take our own seeds, but for the events and cards that are written out by hand", async () => {
  const seeds = catalogueOf(["base", "quirks"], "2026-12-07").seeds.filter(
    ({ kind, preset }) => preset === "base" || ["file", "mail", "note"].includes(kind),
  );
  expect(await loadOwnSeeds(seeds, "2026-12-07")).toHaveLength(seeds.length);
});

test("the builders, which every reset runs, do not load the checks", async () => {
  const script = `import { Session } from "node:inspector";
    await import(${JSON.stringify(new URL("../../dist/seeds/public.js", import.meta.url))});
    const session = new Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => console.log(params.url));
    session.post("Debugger.enable");`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script]);
  expect(stdout).toContain("/seeds/builders/dav.js");
  expect(stdout).not.toMatch(/\/zod\/|\/seeds\/input\//);
});
