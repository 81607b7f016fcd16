// What serving the mail over IMAP adds to a reset. Two accounts, one with Dovecot, take turns.
import { rename } from "node:fs/promises";
import { join } from "node:path";
import type { Account } from "../dist/index.js";
import { table } from "../scripts/render.js";
import { logIn } from "../tests/support/imap.js";
import { ALL_OFF, Project } from "../tests/support/project.js";
import { HEADINGS, judged, type Row } from "./goals.js";
import { check, QUICK_REPEATS, Samples } from "./measure.js";

const ACCOUNTS = {
  base: {},
  "base, mail alone": ALL_OFF,
  "large, mail alone": { ...ALL_OFF, presets: ["base", "large"] },
};

/** In the mailbox with the most mail, where a change costs most. */
async function flagOneMail({ connection, manifest }: Account, isServed: boolean): Promise<void> {
  const mail = manifest.ofKind("mail").findLast(({ path }) => /\/INBOX\/cur\/.*:2,S$/.test(path));
  check(mail !== undefined, "a mail that has been read");
  const path = join(connection.mail.root, mail?.path ?? "");
  if (!isServed) return rename(path, path.replace(/S$/, "FS"));
  await using client = await logIn(connection, connection.imap.users[mail?.path.split("/")[0] ?? ""]);
  await client.mailboxOpen("INBOX");
  await client.messageFlagsAdd(String(mail?.imapUid), ["\\Flagged"], { uid: true });
}

async function measure(samples: Samples, name: string, config: object, rounds: number): Promise<void> {
  await using plain = await Project.create({ ...config, mail: {} });
  await using served = await Project.create({ ...config, mail: { imap: true } });
  for (const project of [plain, served]) await project.must("recreate", "--allow-load");
  await using without = await plain.open();
  await using withImap = await served.open();
  const pair = [
    ["without IMAP", without],
    [name, withImap],
  ] as const;
  for (let round = 0; round < rounds; round++) {
    for (const [label, account] of pair) {
      await flagOneMail(account, account === withImap);
      const { changes } = await samples.time(`${label}, one change`, () => account.reset());
      check(changes.length === 2, "a mail to be renamed back");
    }
    for (let repeat = 0; repeat < QUICK_REPEATS; repeat++)
      for (const [label, account] of pair) {
        const { changes } = await samples.time(`${label}, nothing changed`, () => account.reset());
        check(changes.length === 0, "no change");
      }
  }
}

export async function benchImap(rounds = 9): Promise<string[]> {
  const rows: string[][] = [];
  for (const [name, config] of Object.entries(ACCOUNTS)) {
    const samples = new Samples();
    await measure(samples, name, config, rounds);
    const goals: Row[] = [
      [`${name}, nothing changed`, "without IMAP, nothing changed", { timesAtMost: 1.1 }],
      [`${name}, one change`, "without IMAP, one change", { msMoreAtMost: 100 }],
    ];
    rows.push(...goals.map((row) => judged(samples, row)));
  }
  return [`Medians of ${rounds} rounds of reset, on the oCIS stand-in.`, "", ...table([HEADINGS, ...rows])];
}
