import { readFileSync } from "node:fs";
import { ImapFlow } from "imapflow";
import { sha256 } from "../../core/support/hash.js";
import type { Connection } from "../../dist/index.js";

export type ImapClient = ImapFlow & AsyncDisposable;

/** Over implicit TLS, with the certificate checked. */
export async function logIn({ imap }: Pick<Connection, "imap">, user = imap.user): Promise<ImapClient> {
  const client = new ImapFlow({
    host: imap.host,
    port: imap.tlsPort,
    secure: true,
    tls: { ca: readFileSync(imap.caFile) },
    auth: { user, pass: imap.password },
    logger: false,
    disableAutoIdle: true,
  });
  // A reset ends the connection.
  client.on("error", () => undefined);
  await client.connect();
  return Object.assign(client, { [Symbol.asyncDispose]: () => Promise.resolve(client.close()) });
}

/** All that a client can see of an account, less the UIDVALIDITY, which is given apart. */
export async function imapView(connection: Connection, user?: string) {
  await using client = await logIn(connection, user);
  const mailboxes: Record<string, unknown> = {};
  const validity: Record<string, number> = {};
  const contents: Record<string, string> = {};
  for (const { path, flags, subscribed } of await client.list()) {
    mailboxes[path] = { flags: [...flags].filter((flag) => !/marked/i.test(flag)).sort(), subscribed };
    if (flags.has("\\Noselect")) continue;
    const box = await client.mailboxOpen(path, { readOnly: true });
    const query = { uid: true, flags: true, internalDate: true, source: true };
    const mails = (box.exists > 0 ? await client.fetchAll("1:*", query) : []).map((mail) => ({
      uid: mail.uid,
      flags: [...mail.flags!].sort(),
      date: mail.internalDate,
      sha256: sha256(mail.source!),
    }));
    Object.assign(mailboxes[path]!, { next: box.uidNext, keywords: [...box.flags].sort(), mails });
    validity[path] = Number(box.uidValidity);
    for (const mail of mails) contents[`${path} ${box.uidValidity} ${mail.uid}`] = mail.sha256;
  }
  return { mailboxes, validity, contents };
}
