import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { chmod, mkdir, readFile, rename, rm, stat, symlink, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { ALL_OFF, Project, changesOf } from "../support/project.js";
import { readTree, type Snapshot } from "../support/read-back.js";
import { expectRepair } from "../support/repair.js";

const INBOX = "mcp-test-mail/INBOX";

let project: Project;
let account: Account;
let seeded: Snapshot;
let welcome: string;

const at = (path: string) => project.path("maildir", path);
const read = () => readTree(at(""));

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, mail: { root: "maildir" } });
  account = await project.open();
  await account.recreate();
  welcome = account.manifest.get("welcome-mail").path;
  seeded = await read();
});
afterAll(() => project.remove());

test("the root holds the mailboxes and the manifest's messages", () => {
  for (const mailbox of ["mcp-test-empty/INBOX", INBOX, "mcp-test-mail/Sent"]) {
    for (const part of ["cur", "new", "tmp"]) expect(seeded).toHaveProperty([`${mailbox}/${part}/`]);
  }
  const files = Object.entries(seeded).filter(([path]) => path.includes("/cur/") && !path.endsWith("/"));
  expect(Object.fromEntries(files)).toEqual(
    Object.fromEntries(
      account.manifest
        .ofKind("mail")
        .map(({ path, sha256, modified }) => [path, { sha256, modified: new Date(modified).toISOString() }]),
    ),
  );
});

test.each<[string, () => Promise<unknown>, () => string[]]>([
  [
    "a changed flag",
    () => rename(at(welcome), at(`${welcome}T`)),
    () => [`delete ${welcome}T`, `create ${welcome}`],
  ],
  [
    "an edit that keeps size and mtime",
    async () => {
      const { size, mtime } = await stat(at(welcome));
      await writeFile(at(welcome), Buffer.alloc(size, "x"));
      await utimes(at(welcome), mtime, mtime);
    },
    () => [`update ${welcome}`],
  ],
  [
    "new mail, a half-delivered one and an extra folder",
    async () => {
      await writeFile(at(`${INBOX}/new/1`), "x");
      await writeFile(at(`${INBOX}/tmp/2`), "x");
      await mkdir(at("mcp-test-mail/Trash/cur"), { recursive: true });
    },
    () => [`delete ${INBOX}/new/1`, `delete ${INBOX}/tmp/2`, "delete mcp-test-mail/Trash/"],
  ],
  [
    "folders that were made read-only",
    async () => {
      await project.write("maildir/extra/inner/letter", "x");
      for (const path of ["extra/inner", "extra", `${INBOX}/cur`]) await chmod(at(path), 0o500);
    },
    () => ["delete extra/", `update ${INBOX}/cur/`],
  ],
  [
    "a deleted empty mailbox",
    () => rm(at("mcp-test-empty/INBOX"), { recursive: true }),
    () => ["", "cur/", "new/", "tmp/"].map((part) => `create mcp-test-empty/INBOX/${part}`),
  ],
])("reset repairs %s", async (_, damage, changes) => {
  await damage();
  await expectRepair(account, changes(), read, seeded);
});

test("reset removes a file whose name is not UTF-8, where the file system has such names", async () => {
  const name = Buffer.from(at(`${INBOX}/new/Entw\xfcrfe`), process.platform === "linux" ? "latin1" : "utf8");
  await writeFile(name, "x");
  expect((await account.reset()).changes).toHaveLength(1);
  expect(await read()).toEqual(seeded);
});

test("reset removes symlinks, and neither deletes nor writes through them", async () => {
  await project.write("real/cur/letter", "Liebe Anna");
  const real = await readTree(project.path("real"), { exact: true });
  await rm(at("mcp-test-mail/Sent"), { recursive: true });
  await rm(at(welcome));
  await symlink(project.path("real"), at("mcp-test-mail/Sent"));
  await symlink(project.path("real"), at(join(INBOX, "cur/link")));
  await symlink(project.path("real/cur/letter"), at(welcome));
  await account.reset();
  expect(await read()).toEqual(seeded);
  expect(await readTree(project.path("real"), { exact: true })).toEqual(real);
});

test("reset builds a fixture again when it finds it damaged", async () => {
  const fixture = project.path("output", account.manifest.get("welcome-mail").file);
  const bytes = await readFile(fixture);
  await writeFile(fixture, "damaged");
  await rm(at(welcome));
  await account.reset();
  expect(await readFile(at(welcome))).toEqual(bytes);
});

test("the root keeps itself out of git, also after its .gitignore is gone or lets mail through", async () => {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: project.folder, encoding: "utf8" });
  git("init", "--quiet");
  for (const damage of [() => writeFile(at(".gitignore"), "*.log"), () => rm(at(".gitignore"))]) {
    expect(git("status", "--porcelain", "maildir")).toBe("");
    await damage();
    await account.reset();
  }
  expect(await read()).toEqual(seeded);
});

/** Removes the path just before the run first does the step. */
function removing(path: string, step: string) {
  let isDone = false;
  const detail = (line: string) => {
    if (isDone || line !== `Maildir: ${step}`) return;
    isDone = true;
    rmSync(at(path), { recursive: true });
  };
  return { deep: true, reporter: { detail } };
}

test("verify lists a mail that vanishes while it is compared", async () => {
  expect(changesOf(await account.verify(removing(welcome, `read ${welcome}`)))).toEqual([
    `create ${welcome}`,
  ]);
  await account.reset();
});

test.each([
  ["a mail", "read", () => welcome],
  ["its mailbox", "read", () => INBOX],
  ["its mailbox", "write", () => INBOX],
  ["the root", "write", () => ""],
])("reset goes another round when %s vanishes before a %s", async (_, step, path) => {
  if (step === "write") await rm(at(welcome));
  await account.reset(removing(path(), `${step} ${welcome}`));
  const mark = { ".mcptest-mark": expect.anything() };
  expect(await read()).toEqual({ ...seeded, ...mark });
});

test("reset refuses a root that has lost its mark, whatever our state says", async () => {
  await rename(at(""), project.path("aside"));
  await project.write("maildir/anna/INBOX/cur/letter", "Liebe Anna");
  const before = await read();
  await expect(account.reset()).rejects.toMatchObject({ code: "refused" });
  expect(await read()).toEqual(before);
});

test("a mail is no more readable than its fixture, also when either changes later", async () => {
  await using own = await Project.create({ ...ALL_OFF, mail: { root: "maildir" }, include: "mine" });
  const source = "mine/mail/home/INBOX/letter.eml";
  await own.write(source, "From: anna@example.org\nSubject: Privat\n\nLiebe Grüße\n");
  await chmod(own.path(source), 0o644);
  const account = await own.open();
  await account.recreate();
  const { path } = account.manifest.ofKind("mail").find(({ source }) => source !== undefined)!;
  const mail = own.path("maildir", path);
  expect((await stat(mail)).mode & 0o777).toBe(0o644);
  for (const damage of [() => chmod(own.path(source), 0o600), () => chmod(mail, 0o640)]) {
    await damage();
    expect(changesOf(await account.reset(), "mail")).toEqual([`update ${path}`]);
    expect((await stat(mail)).mode & 0o777).toBe(0o600);
  }
  expect((await account.verify()).changes).toEqual([]);
});
