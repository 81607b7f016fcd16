import { afterAll, beforeAll, expect, test } from "vitest";
import { accountConnector, type Subject } from "../check/account-connector.js";
import { check } from "../check/support.js";
import { Project, SANDBOX_OCIS } from "../support/project.js";

const BACKENDS = { joplin: false, ocis: SANDBOX_OCIS };
const IN_TEXT = { "files.search": { matches: "text", args: { query: "{query}", inText: true } } };
let project: Project;

beforeAll(async () => {
  project = await Project.create(BACKENDS);
  await project.must("recreate");
});
afterAll(() => project.remove());

async function run(connector: object, ...ids: string[]) {
  await project.configure({ ...BACKENDS, connectors: { connector } });
  const chosen = ids.flatMap((id) => ["--id", id]);
  return check(project, "--layer", "smoke,functional,edge", ...chosen);
}

test.each<[Subject, string[]]>([
  ["tasks", ["tasks.search/open-task", "tasks.update/started-task", "tasks.create/broken-date"]],
  ["contacts", ["contacts.read/ayse-yildirim", "contacts.update/joerg-mueller", "contacts.create/unicode"]],
  [
    "files",
    [
      "files.read/word-document",
      "files.read/scanned-pdf",
      "files.read/parent-path",
      "files.list/parent-path",
      "files.create/awkward-name",
    ],
  ],
  [
    "mail",
    ["mail.read/unknown-charset-mail", "mail.read/no-such-item", "attachments.read/invoice-mail/scanned-pdf"],
  ],
])("passes a correct connector for %s, and leaves the account as seeded", async (subject, some) => {
  const { code, having } = await run(accountConnector(subject));
  expect(having("failed")).toEqual({});
  // In base, no two tasks or contacts share a word.
  const lacksHits = subject === "tasks" || subject === "contacts";
  expect(Object.keys(having("unchecked"))).toEqual(lacksHits ? [`${subject}.search/many-hits`] : []);
  expect(Object.keys(having("passed"))).toEqual(expect.arrayContaining([`read/${subject}`, ...some]));
  expect(code).toBe(0);
  expect((await project.run("verify")).code).toBe(0);
});

test.each<[Subject, string, Record<string, RegExp>]>([
  ["tasks", "damages", { "tasks.update/scratch": /now has due: ""/, "tasks.update/open-task": /due: ""/ }],
  ["tasks", "any-date", { "tasks.create/broken-date": /was written/ }],
  ["tasks", "finds-all", { "tasks.search/open-task": /also has/ }],
  [
    "tasks",
    "stack-trace",
    { "tasks.create/broken-date": /stack trace/, "tasks.read/no-such-item": /stack trace/ },
  ],
  ["files", "hides-errors", { "files.read/no-such-item": /accepted an item that does not exist/ }],
  ["contacts", "ascii", { "contacts.create/unicode": /Gr\?\?e/ }],
  ["contacts", "keeps", { "contacts.delete/scratch": /still in/ }],
  ["contacts", "drops-last", { "contacts.list/max-mustermann": /lacks/ }],
  ["files", "damages", { "files.update/scratch": /now has content: ""/ }],
  [
    "files",
    "follows-dots",
    { "files.read/parent-path": /leaves the home/, "files.list/parent-path": /leaves the home/ },
  ],
  ["files", "unencoded", { "files.create/awkward-name": /now has path: "\S+ a\.txt"/ }],
  ["files", "follows-dots-after-two-slashes", { "files.read/parent-path": /leaves the home/ }],
  ["files", "latin-1", { "files.read/unicode-text": /lacks/ }],
  ["files", "no-ocr", { "files.read/scanned-pdf": /scan did not come back/ }],
  ["files", "cuts-bytes", { "files.read/png-image": /picture/, "files.read/wav-audio": /bytes/ }],
  ["files", "raw-bytes", { "files.read/text-pdf": /raw bytes/, "files.read/png-image": /as resource/ }],
  [
    "files",
    "half-text",
    {
      "files.read/text-pdf": /lacks/,
      "files.read/word-document": /lacks/,
      "files.read/excel-workbook": /lacks/,
      "files.read/powerpoint-deck": /lacks/,
    },
  ],
  ["mail", "half-text", { "mail.read/invoice-mail": /lacks/ }],
  ["mail", "any-folder", { "mail.list/reply-mail": /also has/ }],
  ["mail", "drops-last", { "attachments.list/invoice-mail": /lacks/ }],
  ["mail", "first-attachment", { "attachments.read/invoice-mail/scanned-pdf": /scan did not come back/ }],
])("fails a connector for %s with the fault %s", async (subject, FAULT, failures) => {
  const { code, having } = await run(accountConnector(subject, { FAULT }), ...Object.keys(failures));
  expect(having("failed")).toEqual(
    Object.fromEntries(Object.entries(failures).map(([id, detail]) => [id, expect.stringMatching(detail)])),
  );
  expect(code).toBe(2);
});

test.each([
  ["", "passed"],
  ["blank-pages", "failed"],
  ["cuts-bytes", "failed"],
])("judges a scan that comes as images, with the fault '%s'", async (FAULT, status) => {
  const { having } = await run(accountConnector("files", { SCANS: "images", FAULT }), "*/scanned-pdf");
  expect(having(status)).toHaveProperty(["files.read/scanned-pdf"]);
});

test("takes a server's ordinary text for its word that an item does not exist", async () => {
  const { having } = await run(accountConnector("files", { FAULT: "errors-as-text" }), "*/no-such-item");
  expect(having("passed")).toHaveProperty(["files.read/no-such-item"], "It says that there is no such item.");
});

test("asks a text search for the files that have text, and for no other", async () => {
  const good = await run(accountConnector("files", {}, IN_TEXT), "files.search/*");
  expect(good.having("failed")).toEqual({});
  expect(good.having("passed")).toHaveProperty(["files.search/word-document"], 'Found by "Chronikente".');

  const byName = accountConnector("files", {}, { "files.search": { matches: "text" } });
  const bad = await run(byName, "files.search/word-document");
  expect(bad.having("failed")).toEqual({ "files.search/word-document": expect.stringContaining("lacks") });
});

test.each([
  ["the usual notice", {}, {}, "passed"],
  ["a notice that fits capText", { NOTICE: "Gekürzt" }, { capText: "Gekürzt" }, "passed"],
  ["no notice", { FAULT: "silent-cap" }, {}, "failed"],
  ["fewer items than its cap", { CAP: 2 }, {}, "failed"],
])("judges a capped list with %s", async (_, env, keys, status) => {
  const connector = accountConnector("mail", { CAP: 3, ...env }, { "mail.list": { cap: 3 } });
  const { having } = await run({ ...connector, ...keys }, "mail.list/welcome-mail");
  expect(having(status)).toHaveProperty(["mail.list/welcome-mail"]);
});

test("fails a run in which none of the chosen checks has a verdict", async () => {
  const textOnly = accountConnector("files", {}, { "files.read": { mediaTypes: ["text/*"] } });
  const { code, having, report } = await run(textOnly, "files.read/png-image");
  expect(having("unchecked")).toHaveProperty(["files.read/png-image"]);
  expect(report.error?.message).toContain("has a verdict");
  expect(code).toBe(1);
});
