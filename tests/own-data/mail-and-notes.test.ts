import { expect, test } from "vitest";
import { sha256 } from "../../core/support/hash.js";
import { crlf, MAIL } from "./exports.js";
import { generated } from "./support.js";

const part = (type: string, ...body: string[]) => [`Content-Type: ${type}`, "", ...body];
const mixed = (...parts: string[][]) =>
  crlf(
    "Subject: A",
    ...part("multipart/mixed; boundary=b", ...parts.flatMap((one) => ["--b", ...one]), "--b--"),
  );
const HTML = part("text/html", '<p>See <a href="https://x.example/y">this</a></p>');

test("a mail's passages are those of its own plain parts", async () => {
  const forwarded = part("message/rfc822", "Subject: B", "Date: Tue, 1 Dec 2026 09:00:00 +0000", "", "Inner");
  const { items } = await generated({
    "mail/a/INBOX/1.eml": mixed(part("text/plain", "Outer"), forwarded),
    "mail/a/INBOX/2.eml": mixed(HTML, part("text/plain", "Footer", "Content-Type: Text/HTML")),
    "mail/a/INBOX/3.eml": crlf("Subject: A", ...HTML),
  });
  expect(items.map(({ expect }) => expect.type === "mail" && [expect.text, expect.htmlOnly])).toEqual([
    [["Outer"], undefined],
    [["Footer", "Content-Type: Text/HTML"], undefined],
    [[], true],
  ]);
});

test.for<[string, Buffer]>([
  ["is empty", Buffer.alloc(0)],
  ["is in UTF-16", Buffer.from(`\uFEFF${MAIL.toString()}`, "utf16le")],
  ["ends its lines with CR", Buffer.from(MAIL.toString().replace(/\r?\n/g, "\r"))],
])("a mail that %s is seeded as it is, with a warning and no guess at its text", async ([, bytes]) => {
  const { items, warnings } = await generated({ "mail/a/INBOX/a.eml": bytes });
  expect(items).toMatchObject([{ bytes, expect: { type: "binary", mayRefuse: expect.any(String) } }]);
  expect(warnings).toEqual([expect.stringContaining("a.eml cannot be read as a message")]);
});

test("front matter that is not used is named", async () => {
  const { items, warnings } = await generated({
    "notes/N/a.md": "---\ncreated: 2026-03-01T09:00:00+0100\nupdated: 2026-02-30\n---\n",
    "notes/N/b.md": "---\ntags: a\ntitle: Re: offer\n---\n",
    "notes/N/c.md": "---\nA: line: between rulers\n---\n",
    "notes/N/.NET.md": "---\ntitle: *New\n---\n",
  });
  expect(items[1]).toMatchObject({ created: "2026-03-01T08:00:00Z", modified: "2026-03-01T08:00:00Z" });
  expect(warnings).toEqual([
    expect.stringContaining(".NET.md has front matter that is not YAML"),
    expect.stringMatching(/a.md has no date .* in `updated`/),
    expect.stringContaining("b.md has front matter that is not YAML in line 3"),
  ]);
});

test("front matter is read in any case, and makes a to-do as Joplin's export says", async () => {
  const { items } = await generated({
    "notes/N/a.md":
      "---\nTitle: Pass\nTAGS: [Amt]\nDate: 2026-11-18\nCompleted?: no\nDue: 2026-12-15 09:00:00Z\n---\n",
    "notes/N/b.md": "---\nupdated: 2026-11-20 08:00Z\ncompleted?: yes\n---\n",
  });
  expect(items).toMatchObject([
    {
      ...{ title: "Pass", tags: [{ title: "amt" }], created: "2026-11-18T00:00:00Z" },
      expect: { todo: { due: "2026-12-15T09:00:00Z", done: false } },
    },
    { todo: { completed: "2026-11-20T08:00:00Z" }, expect: { todo: { due: null, done: true } } },
  ]);
});

const keysOf = async (...mails: string[]) => {
  const files = mails.map((mail, index) => [`mail/a/INBOX/${index}.eml`, Buffer.from(mail, "latin1")]);
  return (await generated(Object.fromEntries(files))).items.map(({ expect }) => expect);
};

test.for([
  ["windows-1252", "Don\x92t \x80", "Don’t €"],
  ["iso-8859-1", "Don\x92t", "Don’t"],
  ["ibm437", "Gr\x81\xe1e", "Grüße"],
  ["koi8-r", "\xe4\xc1", "Да"],
  ["iso-2022-jp", "\x1b$BF|K\\\x1b(B", "日本"],
  ["unicode-1-1-utf-7", "Gr+APwA3w-e", "Grüße"],
  ["us-ascii", "Gr\xc3\xbc\xc3\x9fe", "Grüße"],
] as const)(
  "a mail labelled %s is decoded in its subject, names and body",
  async ([charset, bytes, text]) => {
    const word = `=?${charset}?B?${Buffer.from(bytes, "latin1").toString("base64")}?=`;
    // An encoded word's label is taken as it is.
    const header = charset === "us-ascii" ? bytes : word;
    const mail = crlf(
      `Subject: ${header}`,
      `From: ${header} <a@example.org>`,
      ...part(`text/plain; charset=${charset}`, bytes),
    );
    expect(await keysOf(mail)).toMatchObject([{ subject: text, from: { name: text }, text: [text] }]);
  },
);

test("a Date gives an instant where its zone is known, and else its day", async () => {
  const dates = [
    "1 Dec 26 23:15 EST",
    "Tue, 1 Dec 2026 10:15:00 +0100 CET",
    "Tue, 1 Dec 2026 00:15:00 CET (Berlin)",
  ];
  const others = [
    "Tue Dec  1 23:15:00 MESZ 2026",
    "2026-12-01T10:15:00+01:00",
    "01.12.2026 10:15",
    "1 Dec 2026 10:00 GMT+1",
    "1 Dec 2026 10:00 GMT Standard Time",
  ];
  const keys = await keysOf(...[...dates, ...others].map((date) => crlf(`Date: ${date}`, "")));
  expect(keys.map((key) => key.type === "mail" && [key.date, key.statedDay])).toEqual([
    ["2026-12-02T04:15:00Z", undefined],
    ["2026-12-01T09:15:00Z", undefined],
    [undefined, "2026-12-01"],
    [undefined, "2026-12-01"],
    ["2026-12-01T09:15:00Z", undefined],
    [undefined, undefined],
    ["2026-12-01T09:00:00Z", undefined],
    [undefined, "2026-12-01"],
  ]);
});

test("an attachment may lack a name, lie in multipart/related or be a whole message", async () => {
  const binary = (type: string, ...headers: string[]) => [
    ...headers,
    "Content-Transfer-Encoding: base64",
    ...part(type, "AAEC"),
  ];
  const related = mixed(
    part("text/html", '<img src="cid:logo"><a href="cid:bill">'),
    binary("image/png; name=logo.png", "Content-ID: <logo>"),
    binary('application/pdf; name="=?utf-7?Q?Pr+APw-fung.pdf?="', "Content-ID: <bill>"),
  ).replace("mixed", "related");
  const nameless = mixed(
    part("text/plain", "Scanned"),
    binary("application/pdf", "Content-Disposition: attachment"),
    part("message/rfc822", "Subject: B", "", "Inner"),
    part("text/csv", "a,b"),
  );
  const pdf = { mediaType: "application/pdf", sha256: sha256(Buffer.from([0, 1, 2])) };
  expect(await keysOf(related, nameless)).toMatchObject([
    { attachments: [{ name: "Prüfung.pdf", ...pdf }] },
    {
      attachments: [
        { name: "", ...pdf },
        { name: "", mediaType: "message/rfc822" },
        { name: "", mediaType: "text/csv" },
      ],
    },
  ]);
});
