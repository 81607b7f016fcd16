import { expect, test } from "vitest";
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
  });
  expect(items[0]).toMatchObject({ created: "2026-03-01T08:00:00Z", modified: "2026-03-01T08:00:00Z" });
  expect(warnings).toEqual([
    expect.stringMatching(/a.md has no date .* in `updated`/),
    expect.stringContaining("b.md has front matter that is not YAML in line 3"),
  ]);
});
