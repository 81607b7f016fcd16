import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { readFile, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import loadSqlite from "sql.js";
import { describe, expect, it } from "vitest";
import { unlessMissing } from "../../core/support/errors.js";
import { MarkedFolder } from "../../core/engine/mark.js";
import { openJoplin } from "../../provisioners/joplin/provisioner.js";
import { openMail } from "../../provisioners/mail/provisioner.js";
import { freePort } from "../../sandbox/free-port.js";
import { failureOf, scratch } from "../core/support.js";
import { contextFor } from "./support.js";

const adopting = contextFor("mcptest", { adopting: true });
const folderOf = (paths: string[]) =>
  scratch(
    Object.fromEntries(paths.map((path) => [path, path.endsWith(".odt") ? "PK" : "From: a@example.org\n"])),
  );

describe("a mail root", () => {
  const inspect = async (paths: string[]) => openMail({ root: await folderOf(paths) }, adopting).inspect();

  it.each([
    [
      "accounts with nested folders",
      ["home/INBOX/cur/1", "home/Archiv/Inbox/cur/2", "work/INBOX/cur/3", ".DS_Store"],
    ],
    ["a mailbox whose empty folders git has dropped", ["home/INBOX/new/1"]],
    [
      "a Maildir++ of Dovecot's",
      [
        "cur/1",
        ".Sent/cur/2",
        ".Sent/maildirfolder",
        "dovecot-uidlist",
        "dovecot.index.log",
        "subscriptions",
      ],
    ],
    [
      "mbsync's and notmuch's files",
      ["home/INBOX/cur/1", "home/INBOX/.mbsyncstate", "home/INBOX/.uidvalidity", ".notmuch/xapian/flintlock"],
    ],
  ])("with %s can be adopted", async (_, paths) => {
    expect(await inspect(paths)).toBe("foreign");
  });

  it.each([
    ["a home", ["Maildir/cur/1", ".mbsyncrc"], ".mbsyncrc"],
    [
      "a documents folder with a Maildir",
      ["old/INBOX/cur/1", "taxes/2025/return.pdf"],
      "taxes/2025/return.pdf",
    ],
    ["a folder of drafts", ["new/novel.odt", "tmp/novel.odt"], "/novel.odt"],
    [
      "a Maildir with documents in it",
      ["home/INBOX/cur/1", "home/INBOX/tmp/scans/1.pdf"],
      "home/INBOX/tmp/scans",
    ],
    ["a folder of people's roots", ["anna/home/INBOX/cur/1", "ben/home/INBOX/cur/1"], "/home/INBOX"],
    ["a folder of people's homes", ["anna/Maildir/cur/1", "ben/Maildir/cur/1"], "/Maildir"],
    ["a folder around a marked root", ["other/.mcptest-mark"], "other/.mcptest-mark"],
  ])("that is %s is refused", async (_, paths, named) => {
    expect(await failureOf(inspect(paths))).toMatchObject({
      code: "refused",
      message: expect.stringContaining(named),
    });
  });

  it("is removed whole although files vanish and appear meanwhile", async () => {
    const path = await scratch({});
    const root = new MarkedFolder(path, "mail");
    await root.mark();
    for (const name of ["a/1", "a/2", "b/1"]) outputFile(join(path, name));
    let isDone = false;
    const meddle = () => {
      if (isDone) return;
      isDone = true;
      rmSync(join(path, "b"), { recursive: true });
      for (const name of ["a/3", "c/1"]) outputFile(join(path, name));
    };
    // It is asked for the signal between its listing and each removal.
    await root.remove({
      ...adopting,
      signal: Object.assign(new AbortController().signal, { throwIfAborted: meddle }),
    });
    expect([isDone, await readdir(path)]).toEqual([true, []]);
  });
});

it.each([undefined, "*\n", "*.log"])(
  "a folder is kept out of git, and gets its .gitignore %j back",
  async (rules) => {
    const path = await scratch(rules === undefined ? {} : { ".gitignore": rules });
    const mail = openMail({ root: path }, adopting);
    const read = () => unlessMissing(readFile(join(path, ".gitignore"), "utf8"));
    await (await mail.planAccount()).apply();
    expect(await read()).toMatch(/^\*$/m);
    await (await mail.planRemoval()).apply();
    expect(await read()).toBe(rules);
  },
);

function outputFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "x");
}

describe("a Joplin profile", () => {
  async function refusalOf(files: Record<string, string | Buffer>): Promise<string> {
    const startedByUs = () => Promise.resolve(false);
    const settings = { profile: await scratch(files), port: await freePort(), ownProgram: true, startedByUs };
    const { code, message } = await failureOf(openJoplin(settings, adopting).inspect());
    expect(code).toBe("refused");
    return message;
  }

  it("is not adopted where the folder holds anything else", async () => {
    expect(await refusalOf({ "settings.json": '{"api.port": 1}', ".bashrc": "" })).toContain(".bashrc");
  });

  it("is not removed once it is adopted and holds anything else", async () => {
    const profile = await scratch({ "settings.json": '{"api.port": 1}', "letter.txt": "" });
    await new MarkedFolder(profile, "joplin", "mcptest").mark();
    const startedByUs = () => Promise.resolve(false);
    const joplin = openJoplin({ profile, port: await freePort(), ownProgram: true, startedByUs }, adopting);
    expect((await failureOf(joplin.planRemoval())).message).toContain("letter.txt");
  });

  it("is told from another program's folder with the same names", async () => {
    expect(await refusalOf({ "settings.json": '{"editor.tabSize": 2}', "resources/logo.png": "" })).toContain(
      "neither",
    );
    const database = new (await loadSqlite()).Database().run("CREATE TABLE invoices (id)");
    expect(await refusalOf({ "database.sqlite": Buffer.from(database.export()) })).toContain(
      "another program's",
    );
  });
});
