// Layouts of a Maildir that the base preset does not have.
import { readFile, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sha256 } from "../../core/support/hash.js";
import { Manifest } from "../../core/manifest/manifest.js";
import type { Context } from "../../core/engine/provisioner.js";
import { silentReporter } from "../../core/support/reporter.js";
import { AccountRecord } from "../../core/engine/state.js";
import { openMail } from "../../provisioners/mail/provisioner.js";
import { temporaryFolder } from "../support/project.js";
import { readTree, type Snapshot } from "../support/read-back.js";

const [OUTER, INNER, DRAFTS] = ["box/plain/Work", "box/plain/Work/2026", "box/Entw&APw-rfe"];
const MAILS = [`${OUTER}/cur/1:2,Sab`, `${INNER}/new/2`, `${DRAFTS}/cur/3:2,D`];
const KEYWORDS = `${OUTER}/dovecot-keywords`;
const TEXT = "Subject: Hello\n\nHello\n";

let folder: string;
let seeded: Snapshot;

const at = (path: string) => join(folder, "maildir", path);

async function reset(keywords = ["$Forwarded", "Gärtnerei"]): Promise<string[]> {
  const fixture = { file: "mail.eml", mediaType: "message/rfc822", size: TEXT.length, sha256: sha256(TEXT) };
  const manifest = Manifest.seal(folder, {
    referenceDate: "2026-12-07",
    presets: [],
    containers: [{ path: INNER }, { path: OUTER, keywords }, { path: DRAFTS }].map((mailbox) => ({
      kind: "mailbox",
      preset: "test",
      ...mailbox,
    })),
    items: MAILS.map(
      (path) => ({ ...fixture, kind: "mail", id: path, path, modified: "2026-01-05T10:00:00Z" }) as never,
    ),
  });
  const memory = await AccountRecord.load(join(folder, "record.json"), "here");
  const context = { user: "test", memory, reporter: silentReporter, signal: new AbortController().signal };
  const plan = await openMail({ root: at("") }, context as unknown as Context).planData(manifest, false);
  await plan.apply();
  return plan.changes.map(({ action, item }) => `${action} ${item}`);
}

beforeAll(async () => {
  folder = await temporaryFolder();
  await writeFile(join(folder, "mail.eml"), TEXT);
  await reset();
  seeded = await readTree(at(""));
});
afterAll(() => rm(folder, { recursive: true }));

test("mailboxes lie inside each other and below plain folders, under their exact names", async () => {
  const names = async (path: string) => (await readdir(at(path))).sort();
  expect(await names("box")).toEqual(["Entw&APw-rfe", "plain"]);
  expect(await names("box/plain")).toEqual(["Work"]);
  expect(await names(OUTER)).toEqual(["2026", "cur", "dovecot-keywords", "new", "tmp"]);
  expect(await names(INNER)).toEqual(["cur", "new", "tmp"]);
  for (const path of MAILS) expect(await readFile(at(path), "utf8")).toBe(TEXT);
  expect(await readFile(at(KEYWORDS), "utf8")).toBe("0 $Forwarded\n1 Gärtnerei\n");
  expect(await reset()).toEqual([]);
});

test.each<[string, () => Promise<unknown>, string[]]>([
  ["an added keyword", () => writeFile(at(KEYWORDS), "2 Junk\n", { flag: "a" }), [`update ${KEYWORDS}`]],
  [
    "keywords in the wrong mailbox",
    () => rename(at(KEYWORDS), at(`${INNER}/dovecot-keywords`)),
    [`delete ${INNER}/dovecot-keywords`, `create ${KEYWORDS}`],
  ],
  [
    "a new mail that a client has moved to cur/",
    () => rename(at(`${INNER}/new/2`), at(`${INNER}/cur/2:2,`)),
    [`delete ${INNER}/cur/2:2,`, `create ${INNER}/new/2`],
  ],
])("reset repairs %s", async (_, damage, changes) => {
  await damage();
  expect(await reset()).toEqual(changes);
  expect(await readTree(at(""))).toEqual(seeded);
});

test("the keywords file follows the manifest", async () => {
  expect(await reset(["Junk"])).toEqual([`update ${KEYWORDS}`]);
  expect(await reset([])).toEqual([`delete ${KEYWORDS}`]);
});
