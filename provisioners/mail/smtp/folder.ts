// The SMTP server's folder: what it needs to know of the account, and the mail that it has taken.
import { join } from "node:path";
import type { Plan } from "../../../core/engine/plan.js";
import type { Context } from "../../../core/engine/provisioner.js";
import type { Envelope } from "../../../core/engine/store.js";
import { OWNER } from "../../../core/manifest/home.js";
import { unlessMissing } from "../../../core/support/errors.js";
import { writeAtomically } from "../../../core/support/files.js";
import { sha256 } from "../../../core/support/hash.js";
import { readdir, readFile, unlink } from "../../../core/support/quick-fs.js";
import { loginOf } from "../logins.js";
import type { MailSettings } from "../settings.js";

export const ACCOUNT_FILE = "account.json";
const SENT_FOLDER = "sent";

/** The server reads it for each login and each mail, so a reset needs no restart. */
export interface SmtpAccount {
  readonly user: string;
  readonly root: string;
  readonly imapFolder?: string;
  readonly passwordHash: string;
  readonly logins: readonly string[];
  /** Each of the account's own addresses, and the mail account that gets its mail. */
  readonly inboxes: readonly (readonly [address: string, account: string])[];
}

export async function planSmtp(
  folder: string,
  { root, imap }: MailSettings,
  { user, secret }: Context,
  accounts: readonly string[],
): Promise<Plan> {
  const own = accounts.map((account) => [loginOf(user, account), account] as const);
  const text = JSON.stringify({
    user,
    root,
    imapFolder: imap?.folder,
    passwordHash: sha256(secret),
    logins: own.map(([login]) => login),
    inboxes: [...own, [OWNER.address, accounts[0] ?? ""]],
  } satisfies SmtpAccount);
  const isKnown = (await unlessMissing(readFile(join(folder, ACCOUNT_FILE), "utf8"))) === text;
  const sent = await envelopeFiles(folder);
  return {
    changes: [
      ...(isKnown ? [] : [{ action: "update", item: "SMTP logins" } as const]),
      ...sent.map((_, index) => ({ action: "delete", item: `sent mail ${index + 1}` }) as const),
    ],
    async apply() {
      if (!isKnown) await writeAtomically(join(folder, ACCOUNT_FILE), text, { mode: 0o600 });
      for (const file of sent.flatMap((envelope) => [envelope, mailOf(envelope)]))
        await unlessMissing(unlink(file));
    },
  };
}

/** Oldest first. */
export async function sentIn(folder: string): Promise<Envelope[]> {
  const envelopes = (await envelopeFiles(folder)).map(async (file) => ({
    ...(JSON.parse(await readFile(file, "utf8")) as Omit<Envelope, "file">),
    file: mailOf(file),
  }));
  return Promise.all(envelopes);
}

let lastNumber = 0;

/** Gives a name that no other mail has. The envelope comes last, so that none is listed without its mail. */
export async function noteSent(
  folder: string,
  envelope: Omit<Envelope, "file">,
  bytes: Buffer,
): Promise<string> {
  const name = String((lastNumber = Math.max(lastNumber + 1, Date.now())));
  await writeAtomically(join(folder, SENT_FOLDER, `${name}.eml`), bytes, { by: folder });
  await writeAtomically(join(folder, SENT_FOLDER, `${name}.json`), JSON.stringify(envelope), { by: folder });
  return name;
}

/** A mail without one is still being recorded. */
async function envelopeFiles(folder: string): Promise<string[]> {
  const names = (await unlessMissing(readdir(join(folder, SENT_FOLDER)))) ?? [];
  return names
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => join(folder, SENT_FOLDER, name));
}

const mailOf = (envelope: string): string => envelope.replace(/json$/, "eml");
