import { chmod } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { imapView, logIn } from "../support/imap.js";
import { ALL_OFF, changesOf, Project, resultOf } from "../support/project.js";
import { readTree } from "../support/read-back.js";
import { imapChanges, mailChanges } from "./random-changes.js";

const KILLER = fileURLToPath(new URL("../support/kill-at-step.cjs", import.meta.url));

let project: Project;
let account: Account;
let seeded: object;
/** The checksum that each mailbox, UIDVALIDITY and UID has ever stood for. */
const cached: Record<string, string> = {};

async function look() {
  const { mailboxes, contents } = await imapView(account.connection);
  expect({ ...contents, ...cached }).toMatchObject(contents);
  Object.assign(cached, contents);
  return mailboxes;
}

const readBack = async () => ({
  mailboxes: await look(),
  files: await readTree(account.connection.mail.root),
});

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, mail: { imap: true, smtp: true } });
  account = await project.open();
  await account.recreate();
  seeded = await readBack();
});
afterAll(() => project.remove());

const stepsOf = (names: string[]) =>
  fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(500), fc.nat(500)), { minLength: 1, maxLength: 12 });

test("after random changes over IMAP and a reset, a client sees what was seeded, and no UID reused", async () => {
  const used = new Set<string>();
  const onDisk = mailChanges(account);
  await using first = await logIn(account.connection);
  const names = Object.keys(imapChanges(first));
  const property = fc.asyncProperty(stepsOf(names), stepsOf(Object.keys(onDisk)), async (steps, [last]) => {
    await using client = await logIn(account.connection);
    const changes = imapChanges(client);
    for (const [name, a, b] of steps) if (await changes[name]!(a, b)) used.add(name);
    await look();
    if (last![1] % 3 === 0) await onDisk[last![0]]!(last![1], last![2]);
    const found = await account.verify();
    expect(changesOf(await account.reset())).toEqual(changesOf(found));
    expect(await readBack()).toEqual(seeded);
    expect((await account.reset()).changes).toEqual([]);
  });
  await fc.assert(property, { seed: 20261207, numRuns: 40, unbiased: true, endOnFailure: true });
  expect(used).toEqual(new Set(names));
});

test("a client that logs in again and again during resets sees a whole inbox each time", async () => {
  const whole = account.manifest.ofKind("mail").filter(({ path }) => path.startsWith("mcp-test-mail/INBOX/"));
  const counts: number[] = [];
  let isOver = false;
  async function reconnect() {
    while (!isOver) {
      await using client = await logIn(account.connection).catch(() => undefined);
      const mailbox = await client?.mailboxOpen("INBOX").catch(() => undefined);
      if (mailbox) counts.push(mailbox.exists);
    }
  }
  const reconnecting = reconnect();
  for (let round = 0; round < 10 || counts.length < 10; round++) {
    await account.change("welcome-mail", { flags: ["flagged"] });
    await account.reset();
  }
  isOver = true;
  await reconnecting;
  expect(new Set(counts)).toEqual(new Set([whole.length]));
  expect(await readBack()).toEqual(seeded);
});

test("wherever a reset is killed, the next one repairs the account", async () => {
  let kills = 0;
  for (let requests = 0; ; requests += 6) {
    await using client = await logIn(account.connection);
    await client.mailboxOpen("INBOX");
    await client.messageMove("1", "Trash");
    await client.append("INBOX", `Subject: Round ${requests}\r\n\r\n`, ["Urgent"]);
    await client.mailboxUnsubscribe("Sent");
    await look();
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(KILLER)}`, KILL_AFTER: `[0, ${requests}]` };
    const { code } = await resultOf(project.spawn(["reset"], { env }));
    await account.reset();
    expect(await readBack(), `killed at ${requests}`).toEqual(seeded);
    if (code === 0) break;
    kills++;
  }
  expect(kills).toBeGreaterThan(10);
});

test("Dovecot starts also where user namespaces are forbidden, as they are for root in Docker", async () => {
  await using confined = await Project.create({ ...ALL_OFF, mail: { imap: true } });
  await confined.write("bin/unshare", "#!/bin/sh\nexit 1\n");
  await chmod(confined.path("bin/unshare"), 0o755);
  confined.env = { PATH: `${confined.path("bin")}:${process.env.PATH}` };
  await confined.must("recreate");
  const { connection } = await confined.open();
  await using client = await logIn(connection);
  await client.append("INBOX", "Subject: Appended\r\n\r\n");
  expect((await confined.must("reset")).changes).toHaveLength(1);
  expect(seeded).toMatchObject({ mailboxes: (await imapView(connection)).mailboxes });
});
