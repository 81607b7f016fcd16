// Dovecot renames a folder whose name is not in the form that it expects, so an account's names must agree.
import { expect, test } from "vitest";
import { imapView } from "../support/imap.js";
import { ALL_OFF, Project } from "../support/project.js";

async function withFolders(...folders: string[]): Promise<Project> {
  const config = { ...ALL_OFF, presets: [], include: "mine", mail: { imap: true } };
  const project = await Project.create(config, { generated: false });
  for (const folder of folders) await project.write(`mine/mail/work/${folder}/a.eml`, "Subject: Hi\n\nHi\n");
  return project;
}

test("names in plain text are served as they are, and reading renames none", async () => {
  await using project = await withFolders("Büro & Co", "subscriptions", "v1.2/Übrig");
  await using account = await project.open();
  await account.recreate();
  const { mailboxes } = await imapView(account.connection, account.connection.imap.users.work);
  const mails = account.manifest.ofKind("mail");
  expect(mails.map(({ imapMailbox }) => imapMailbox).sort()).toEqual([
    "Büro & Co",
    "subscriptions",
    "v1.2/Übrig",
  ]);
  for (const { imapMailbox = "", imapUid } of mails)
    expect(mailboxes[imapMailbox]).toMatchObject({ subscribed: true, mails: [{ uid: imapUid }] });
  expect((await account.verify()).changes).toEqual([]);
});

test.each([
  [["Büro", "Entw&APw-rfe"], 'Rename it to "B&APw-ro"'],
  [["Inbox"], 'Rename it to "INBOX"'],
  [["~Later"], 'Rename it to "Later"'],
])("%j gets an error that gives the name to use", async (folders, hint) => {
  await using project = await withFolders(...folders);
  expect((await project.run("recreate")).stderr).toContain(hint);
});
