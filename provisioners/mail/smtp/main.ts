// The account's submission server. It runs in its folder, with the certificate's folder and a port as arguments.
// It has no code that could relay: a mail is recorded, and copied into the account's own inboxes.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { callbackify } from "node:util";
import {
  SMTPServer,
  type SMTPServerAuthentication,
  type SMTPServerDataStream,
  type SMTPServerOptions,
  type SMTPServerSession,
} from "smtp-server";
import { pathOfMessage } from "../../../core/manifest/maildir.js";
import { messageOf } from "../../../core/support/errors.js";
import { sha256 } from "../../../core/support/hash.js";
import { identityIn } from "../certificate.js";
import { afterPause } from "../imap/pause.js";
import { ACCOUNT_FILE, noteSent, type SmtpAccount } from "./folder.js";

const LARGEST_MAIL = 25 * 2 ** 20;

const [tls = "", port] = process.argv.slice(2);
const folder = process.cwd();

const readAccount = async (): Promise<SmtpAccount> =>
  JSON.parse(await readFile(ACCOUNT_FILE, "utf8")) as SmtpAccount;
const reply = (responseCode: number, message: string): Error =>
  Object.assign(new Error(message), { responseCode });

async function logIn({ username = "", password }: SMTPServerAuthentication): Promise<{ user: string }> {
  const { logins, passwordHash } = await readAccount();
  if (logins.includes(username.toLowerCase()) && sha256(password ?? "") === passwordHash)
    return { user: username };
  throw reply(535, "Wrong login or password");
}

/** The library goes on reading past its limit. */
async function* upToLimit(stream: SMTPServerDataStream): AsyncIterable<Buffer> {
  for await (const chunk of stream) if (!stream.sizeExceeded) yield chunk as Buffer;
}

async function take(stream: SMTPServerDataStream, { envelope }: SMTPServerSession): Promise<string> {
  const from = envelope.mailFrom ? envelope.mailFrom.address : "";
  const to = envelope.rcptTo.map(({ address }) => address);
  const bytes = await buffer(upToLimit(stream));
  if (stream.sizeExceeded) throw reply(552, `The mail has more than ${LARGEST_MAIL} bytes`);

  const { user, root, imapFolder, inboxes } = await readAccount();
  const imap = imapFolder === undefined ? undefined : { folder: imapFolder };
  if (imap) await afterPause(imap.folder);
  const store = await (await import("../store.js")).openStore({ root, imap }, { user });
  const name = await noteSent(folder, { from, to }, bytes);
  const own = inboxes.filter(([address]) => to.some((one) => one.toLowerCase() === address));
  for (const account of new Set(own.map(([, account]) => account))) {
    const key = `${name.slice(0, -3)}.sent-${name}.mcptest`;
    const path = pathOfMessage({ mailbox: `${account}/INBOX`, key, isNew: true, letters: "" });
    await store.put({ kind: "mail", path }, bytes);
  }
  return `Recorded as ${name}`;
}

const options: SMTPServerOptions = {
  ...(await identityIn(tls)),
  name: "localhost",
  size: LARGEST_MAIL,
  allowInsecureAuth: true,
  // It would be the only request to the outside.
  disableReverseLookup: true,
  onAuth: (auth, _, done) => callbackify(logIn)(auth, done),
  onData: callbackify(take),
};

// The plain port comes last, since it is taken as the sign that the server is ready.
for (const secure of [true, false]) {
  const server = new SMTPServer({ ...options, secure });
  // A client that rejects the certificate causes one.
  server.on("error", (error) => console.error(messageOf(error)));
  await once(server.listen(Number(port) + Number(secure), "127.0.0.1"), "listening");
}
