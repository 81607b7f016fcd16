import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { encodedFolder, imapMailboxOf } from "../../../core/manifest/imap.js";
import { accountOf } from "../../../core/manifest/maildir.js";
import type { Context } from "../../../core/engine/provisioner.js";
import { loginOf } from "../logins.js";
import type { ImapSettings } from "../settings.js";

/**
 * Has Dovecot take the mail at `path` into its index. A session that has the mailbox open reads the index after each
 * command, but the folder only every five seconds.
 */
export async function announce(
  { address, pid }: ImapSettings,
  { user, secret, signal }: Pick<Context, "user" | "secret" | "signal">,
  path: string,
): Promise<void> {
  // Otherwise another program may have the port, and would get the password.
  if ((await pid()) === undefined) return;
  const { hostname: host, port } = new URL(address);
  const login = Buffer.from(`\0${loginOf(user, accountOf(path))}\0${secret}`).toString("base64");
  const mailbox = encodedFolder(imapMailboxOf(path)).replace(/["\\]/g, "\\$&");
  const socket = connect({ host, port: Number(port), signal });
  socket.write(`1 AUTHENTICATE PLAIN ${login}\r\n2 EXAMINE "${mailbox}"\r\n3 LOGOUT\r\n`);
  await text(socket);
}
