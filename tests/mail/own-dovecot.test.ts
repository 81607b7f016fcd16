// A Dovecot of the user's keeps its UID lists and indexes in the Maildirs, as one does by default.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readdir, symlink, writeFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account, Connection } from "../../dist/index.js";
import { CERTIFICATE_FILE, ensureIdentity } from "../../provisioners/mail/certificate.js";
import { greets, install, prepare } from "../../provisioners/mail/program/launch.js";
import { imapView, logIn } from "../support/imap.js";
import { ALL_OFF, Project } from "../support/project.js";
import { eventually, freePort } from "../support/servers.js";
import { TEST_SETUP } from "../support/tools.js";

let project: Project;
let account: Account;
let dovecot: ChildProcess;
let connection: Connection;

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, mail: { root: "mail" } });
  account = await project.open();
  await account.recreate();

  const [folder, root, port] = [project.path("dovecot"), project.path("mail"), await freePort(undefined, 2)];
  const place = { folder, root, port, tls: project.path("tls") };
  await project.write("dovecot/passwd", "me:{PLAIN}secret::::::\n");
  await project.write("dovecot/logins/me/.keep", "");
  await symlink(`${root}/mcp-test-mail`, `${folder}/logins/me/mail`);
  await ensureIdentity(place.tls, TEST_SETUP);
  const { command, env } = await prepare(await install(undefined, place, TEST_SETUP), place, TEST_SETUP);
  const ownPlaces = /:INDEX=.*|^mail_(index|control)_path.*|^mailbox_list_index.*/gm;
  await project.write(
    "dovecot/dovecot.conf",
    (await project.read("dovecot/dovecot.conf")).replace(ownPlaces, ""),
  );
  const options = { env: { ...process.env, ...env }, stdio: "ignore", detached: true } as const;
  dovecot = spawn(command[0]!, command.slice(1), options);
  await eventually(() => greets(port));
  const imap = { host: "127.0.0.1", tlsPort: port + 1, caFile: `${place.tls}/${CERTIFICATE_FILE}` };
  connection = { imap: { ...imap, user: "me", password: "secret" } } as Connection;
});
afterAll(async () => {
  process.kill(-dovecot.pid!);
  await once(dovecot, "exit");
  await project.remove();
});

test("its files are no change, and a reset leaves them", async () => {
  const before = await imapView(connection);
  expect(await readdir(project.path("mail/mcp-test-mail/INBOX"))).toContain("dovecot-uidlist");
  expect([(await account.verify()).changes, await account.changes()]).toEqual([[], []]);
  expect((await account.reset({ deep: true })).changes).toEqual([]);
  expect(await imapView(connection)).toEqual(before);
});

test("a reset undoes what its clients did, and no UID comes to stand for another mail", async () => {
  const before = await imapView(connection);
  const mail = account.manifest.get("welcome-mail", "mail");
  {
    await using client = await logIn(connection);
    await client.mailboxOpen("INBOX");
    await client.messageFlagsAdd("1", ["Urgent"]);
    await client.messageDelete("2");
    await client.append("INBOX", "Subject: Appended\r\n\r\n");
    await client.mailboxCreate("Mine");
  }
  const changed = await imapView(connection);
  await account.reset();
  const restored = await imapView(connection);
  await writeFile(project.path("mail", mail.path), "Subject: Overwritten\n\n");
  await account.reset();
  const again = await imapView(connection);

  for (const { contents, mailboxes } of [restored, again]) {
    expect(Object.values(contents).sort()).toEqual(Object.values(before.contents).sort());
    expect(Object.keys(mailboxes)).toEqual(Object.keys(before.mailboxes));
    expect({ ...contents, ...changed.contents, ...before.contents }).toMatchObject(contents);
  }
  expect((await account.verify()).changes).toEqual([]);
});
