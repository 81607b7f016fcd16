import { chmod, stat, truncate } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { generated, projectWith } from "./support.js";
import {
  below,
  joplinId,
  MAIL_FOLDERS,
  mailOf,
  mboxOf,
  PICTURE,
  RAW,
  TAKEOUT,
  tarOf,
} from "./whole-exports.js";

async function errorOf(files: Record<string, string | Buffer>, sizes: Record<string, number> = {}) {
  await using project = await projectWith(files);
  for (const [name, size] of Object.entries(sizes)) await truncate(project.path(`data/${name}`), size);
  await using account = await project.open();
  return await account.generate().then(
    () => "no error",
    (error: Error) => error.message,
  );
}

describe("an mbox", () => {
  const mails = [mailOf("A", "", "From here on,", "Note: all is body."), mailOf("B", "", ">From quoted", "")];
  const quoted = mboxOf(mails[0]!, mails[1]!.replace(">From", ">>From"));

  test.for([
    ["LF", (text: string) => text],
    ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ] as const)("with %s gives each mail as it was sent", async ([, save]) => {
    const { items, warnings } = await generated({ "mail/home/INBOX/2026.mbox": save(quoted) });
    expect(items.map(({ bytes }) => bytes.toString())).toEqual(mails.map(save));
    expect(items.map(({ id }) => id)).toEqual([1, 2].map((number) => `mail/home/INBOX/2026.mbox/${number}`));
    expect(warnings).toEqual([]);
  });

  test("is cut in the same places wherever a chunk of the stream ends", async () => {
    const many = Array.from({ length: 150 }, (_, index) => mailOf(`${index}`, "", "x".repeat(65_425)));
    const { items } = await generated({ "mail/a.mbox": mboxOf(...many) });
    expect(items.map(({ size }) => size)).toEqual(many.map(({ length }) => length));
  });

  test("that is none, or is past a limit, is named with the cause", async () => {
    const files = {
      "mail/a.mbox": mailOf("A"),
      "mail/b.mbox": quoted,
      "mail/c.mbox": mboxOf("A: b\n").repeat(50_001),
    };
    expect((await errorOf(files, { "mail/b.mbox": 51 * 2 ** 20 })).split("\n").slice(1)).toEqual([
      expect.stringContaining("a.mbox is no mbox"),
      expect.stringContaining("b.mbox has a mail (id mail/b.mbox/2) larger than the limit of 50 MiB"),
      expect.stringContaining("c.mbox holds more than the limit of 50000 mails"),
    ]);
  });
});

test("the folders of mail programs keep their places and flags, and their own files are left out", async () => {
  const { items, warnings, containers } = await generated(MAIL_FOLDERS);
  const places = items.map(({ path, expect }) => [
    expect.type === "mail" && expect.subject,
    path.replace(/cur\/.*,/, ""),
  ]);
  expect(Object.fromEntries(places)).toEqual({
    Apple: "apple/INBOX/S",
    Unread: "dovecot/Entw&APw-rfe/2026/",
    Flagged: "dovecot/INBOX/FS",
    KMail: "kmail/Work/2026/",
    Loose: "imported/loose/S",
    Kept: "thunderbird/INBOX/S",
    Below: "thunderbird/INBOX/Verein/S",
  });
  expect(items[1]?.expect).toMatchObject({ folder: "Entwürfe/2026", flags: [] });
  expect(items[2]?.expect).toMatchObject({ flags: ["flagged", "seen"] });
  expect(containers.filter(({ kind, preset }) => kind === "mailbox" && preset === "include")).toHaveLength(8);
  expect(warnings).toEqual([]);
});

describe("an export of Joplin's", () => {
  test.for([
    ["JEX", async () => ({ "notes/all.jex": await tarOf(RAW) })],
    ["RAW", async () => below("notes/Export", RAW)],
  ] as const)("as %s keeps notebooks, tags, to-dos, links and attachments", async ([, files]) => {
    const { items, containers, warnings } = await generated(await files());
    const [todo, page] = items.filter((item) => item.kind === "note");
    expect(
      containers.filter(({ kind, preset }) => kind === "notebook" && preset === "include"),
    ).toMatchObject([
      { title: "Garten", uid: page!.notebookUid },
      { title: "Beete 1/2", uid: todo!.notebookUid, parentUid: page!.notebookUid },
    ]);
    expect(todo).toMatchObject({
      title: "Umgraben",
      created: "2026-11-18T08:00:00Z",
      tags: [{ title: "frühjahr" }],
      attachments: [{ title: "../plan.png", mediaType: "image/png", size: PICTURE.length }],
      expect: {
        body: `![](:/${todo!.attachments[0]!.uid})\n\nid: in the body\n\n[Markt](:/${page!.uid})`,
        todo: { due: "2026-12-15T00:00:00Z", done: false },
      },
    });
    expect(todo!.attachments[0]!.file).toMatch(/^fixtures\/attachments\/\w+\/\w+\.png$/);
    expect(page).toMatchObject({
      title: "Markt",
      mediaType: "text/html",
      expect: { body: "<p>Caf&eacute;</p>" },
    });
    expect([items.length, warnings]).toEqual([2, []]);
  });

  test("that is broken, leads outside or is past a limit is named with the cause", async () => {
    const note = `${joplinId("a")}.md`;
    const error = await errorOf({
      "notes/a.jex": await tarOf({ "resources/../../evil.md": "x" }),
      "notes/b.jex": await tarOf({ [note]: "" }, { type: "symlink", linkname: "../secret" }),
      "notes/c.jex": await tarOf({ [note]: "x".repeat(6 * 2 ** 20) }),
      "notes/d.jex": (await tarOf(RAW)).subarray(0, 1600),
      "notes/e.jex": await tarOf({ [note]: "encryption_applied: 1\ntype_: 1" }),
    });
    expect(error.split("\n").slice(1)).toEqual([
      expect.stringMatching(/a.jex has ..\/evil.md, which .* leads out of the archive/),
      expect.stringMatching(/b.jex has a+.md, which is a link/),
      expect.stringMatching(/c.jex has a+.md, which is larger than the limit of 5 MiB/),
      expect.stringContaining("d.jex cannot be read: Unexpected end of data"),
      expect.stringContaining("e.jex is encrypted"),
    ]);
  });
});

describe("a note's links", () => {
  test("to files become attachments, and those to notes lead to them, except in code", async () => {
    const body = (...targets: string[]) =>
      `![a](${targets[0]} "Plan") [b](${targets[1]})\n<img width="9" src="${targets[2]}">\n\n[c]: ${targets[3]}\n` +
      "`![d](b.png)`\n```\n![e](b.png)\n```\n[f](https://example.org/b.png) ![g](../../../lost.png)\n";
    const { items, warnings, containers } = await generated({
      "notes/Garten/a.md":
        body("../_resources/Beet%20(1).png", "Zwei.md#oben", "bilder/ä.png", "<bilder/ä.png>") +
        "![[ä.png|200]]",
      "notes/Garten/bilder/a\u0308.png": PICTURE,
      "notes/Garten/b.png": PICTURE,
      "files/ä.png": PICTURE,
      "notes/Garten/Zwei.md": "",
      "notes/_resources/Beet (1).png": PICTURE,
      "notes/_resources/unused.md": "",
    });
    const [other, note] = items.filter((item) => item.kind === "note");
    const [plan, umlaut] = note!.attachments.map(({ uid }) => `:/${uid}`) as [string, string];
    expect(note!.attachments.map(({ title }) => title)).toEqual(["Beet (1).png", "a\u0308.png"]);
    expect(note!.bytes.toString()).toBe(
      `${body(plan, `:/${other!.uid}#oben`, umlaut, umlaut)}![ä.png](${umlaut})`,
    );
    expect(containers.filter(({ preset }) => preset === "include").map(({ path }) => path)).toEqual([
      "Garten",
    ]);
    expect(warnings).toEqual([
      expect.stringContaining("links to ../../../lost.png, which is not in the `include` folder"),
      expect.stringMatching(/left out.*\n {2}notes\/Garten\/b.png$/),
    ]);
  });

  test("to a private file make its copy private", async () => {
    await using project = await projectWith({ "notes/N/a.md": "![](b.png)", "notes/N/b.png": PICTURE });
    for (const folder of ["..", "."]) await chmod(project.path(folder), 0o755);
    await using account = await project.open();
    const modeOfCopy = async () => {
      await account.generate();
      const [{ file }] = account.manifest.get("notes/N/a.md", "note").attachments;
      return (await stat(project.path("output", file))).mode & 0o077;
    };
    expect(await modeOfCopy()).not.toBe(0);
    await chmod(project.path("data/notes/N/b.png"), 0o600);
    expect(await modeOfCopy()).toBe(0);
  });
});

test("an unpacked Takeout is taken in any language, with a calendar for each file", async () => {
  const { items, containers, warnings } = await generated(TAKEOUT);
  expect([
    ...new Set(items.map(({ kind, path }) => `${kind} ${path.replace(/(\/cur)?\/[^/]*$/, "")}`)),
  ]).toEqual([
    "contact Family",
    "contact My-Contacts",
    "file Belege",
    "mail imported/Alle E-Mails",
    ...["event", "task"].map((kind) => expect.stringMatching(`^${kind} Chor-Co-ics-\\w{8}$`)),
    ...["event", "task"].map((kind) => `${kind} Family.ics`),
    "note Keep",
  ]);
  expect(items.filter(({ kind }) => kind === "file")).toHaveLength(1);
  expect(containers).toContainEqual(expect.objectContaining({ kind: "calendar", title: "Chor & Co" }));
  expect(warnings).toEqual([]);
});
