// An MCP server on stdio that reads mail over IMAP and sends it over SMTP. FAULT breaks it in one way,
// and STYLE makes it right in another.
import { Buffer } from "node:buffer";
import { appendFileSync } from "node:fs";
import process from "node:process";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { ImapFlow } from "imapflow";
import { createTransport } from "nodemailer";
import PostalMime from "postal-mime";
import { z } from "zod";

const { FAULT, STYLE, TRACE, LOGIN, PASSWORD, IMAP_PORT, SMTP_PORT, PATIENCE_MS } = process.env;
const server = (port) => ({
  host: "127.0.0.1",
  port: Number(port),
  auth: { user: LOGIN, pass: PASSWORD },
  socketTimeout: PATIENCE_MS && Number(PATIENCE_MS),
});
const BY_UID = { uid: true };

let kept;

async function connect() {
  const imap = new ImapFlow({ ...server(IMAP_PORT), secure: false, doSTARTTLS: false, logger: false });
  // The command that waits is told too.
  imap.on("error", () => undefined);
  await imap.connect();
  return imap;
}

async function inMailbox(mailbox, work) {
  const imap = kept?.usable ? kept : await connect();
  if (STYLE === "stays-connected") kept = imap;
  try {
    if (imap.mailbox.path !== mailbox) await imap.mailboxOpen(FAULT === "always-inbox" ? "INBOX" : mailbox);
    const result = await work(imap);
    // This library's writes give false for a failure.
    if (!imap.usable && FAULT !== "hides-outages") throw new Error("The connection was lost");
    return result;
  } finally {
    if (imap !== kept) imap.close();
  }
}

async function parsed(imap, uid) {
  const found = await imap.fetchOne(uid, { source: true }, BY_UID);
  if (!found) throw new Error("There is no such mail");
  return PostalMime.parse(found.source);
}

function listed({ mailbox, query }) {
  return inMailbox(mailbox, async (imap) => {
    const uids = await imap.search(query ? { text: query } : { all: true }, BY_UID).catch((error) => {
      if (FAULT === "hides-outages") return [];
      throw error;
    });
    if (uids.length === 0) return "No mail";
    if (FAULT === "marks-read") await imap.messageFlagsAdd(uids, ["\\Seen"], BY_UID);
    const mails = await imap.fetchAll(uids, { envelope: true }, BY_UID);
    const idOf = ({ messageId }) => (STYLE === "only-subjects" ? "" : messageId);
    return mails.map(({ uid, envelope }) => `${uid} ${idOf(envelope)} ${envelope.subject}`).join("\n");
  });
}

/** IMAP itself answers OK for a UID that does not exist. */
function write({ mailbox, uid }, work) {
  return inMailbox(mailbox, async (imap) => {
    const isThere = await imap.fetchOne(uid, { uid: true }, BY_UID);
    if (!isThere && FAULT === "counts") return "Done: 0, failed: 1";
    if (!isThere && FAULT !== "no-look") throw new Error("There is no such mail");
    if (FAULT !== "idle") await work(imap, FAULT === "range" ? `${uid}:*` : uid);
    return "Done: 1, failed: 0";
  });
}

async function send({ to, cc, bcc, subject, body, attachment_paths: paths = [] }) {
  if (FAULT === "sends-elsewhere") return "Sent";
  const mail = {
    from: LOGIN,
    to,
    cc,
    bcc: FAULT === "drops-bcc" ? undefined : bcc,
    subject: FAULT === "ascii-subject" ? subject.replace(/[^ -~]/g, "?") : subject,
    text: FAULT === "ends-at-dot" ? body.split("\n.\n")[0] : body,
    attachments: paths.map((path) => ({
      ...(FAULT === "cuts-attachment" ? { content: "\0" } : { path }),
      ...(FAULT === "renames-attachment" && { filename: "file.bin" }),
    })),
  };
  const { envelope, message } = await createTransport({ streamTransport: true, buffer: true }).sendMail(mail);
  let raw = message.toString();
  if (FAULT !== "shows-bcc") raw = raw.replace(/^Bcc:.*\r?\n/m, "");
  if (FAULT === "raw-subject") raw = raw.replace(/^Subject:.*(\r?\n .*)*/m, `Subject: ${subject}`);
  const smtp = createTransport({ ...server(SMTP_PORT), ignoreTLS: true });
  await smtp.sendMail({ envelope, raw }).catch((error) => {
    if (FAULT === "sends-again") return smtp.sendMail({ envelope, raw });
    if (FAULT !== "hides-outages") throw error;
  });
  if (FAULT === "sends-twice") await smtp.sendMail({ envelope, raw });
  const folder = FAULT === "copy-in-inbox" ? "INBOX" : "Sent";
  await inMailbox(folder, (imap) => imap.append(folder, raw, ["\\Seen"]));
  return "Sent";
}

const mailbox = z.string();
const MESSAGE = { mailbox, uid: z.string() };
const addresses = z.array(z.string()).optional();

const TOOLS = {
  list_emails: [{ mailbox }, listed],
  search_emails: [{ mailbox, query: z.string() }, listed],
  read_email: [
    MESSAGE,
    ({ mailbox, uid }) =>
      inMailbox(mailbox, async (imap) => {
        const { subject, from, date, text, attachments } = await parsed(imap, uid);
        const names = attachments.map(({ filename }) => filename);
        return [subject, from.address, `Date: ${date}`, text, ...names].join("\n");
      }),
  ],
  get_attachment: [
    { ...MESSAGE, index: z.number() },
    ({ mailbox, uid, index }) =>
      inMailbox(mailbox, async (imap) => {
        const { content, mimeType } = (await parsed(imap, uid)).attachments[index];
        const blob = Buffer.from(content).toString("base64");
        return [{ type: "resource", resource: { uri: "mail:part", mimeType, blob } }];
      }),
  ],
  send_email: [
    {
      to: z.string(),
      cc: addresses,
      bcc: addresses,
      subject: z.string(),
      body: z.string(),
      attachment_paths: addresses,
    },
    send,
  ],
  flag_email: [
    { ...MESSAGE, flag: z.enum(["\\Seen", "\\Flagged"]) },
    (args) =>
      write(args, (imap, uid) =>
        imap[FAULT === "replaces-flags" ? "messageFlagsSet" : "messageFlagsAdd"](uid, [args.flag], BY_UID),
      ),
  ],
  move_email: [
    { ...MESSAGE, destination: mailbox },
    (args) =>
      write(args, async (imap, uid) => {
        const destination = FAULT === "misfiles" ? "Drafts" : args.destination;
        if (await imap[FAULT === "copies" ? "messageCopy" : "messageMove"](uid, destination, BY_UID)) return;
        if (FAULT === "loses") await imap.messageDelete(uid, BY_UID);
        else if (FAULT !== "no-look") throw new Error("There is no such mailbox");
      }),
  ],
  delete_email: [
    MESSAGE,
    (args) =>
      write(args, async (imap, uid) => {
        if (FAULT === "misfiles") return imap.messageMove(uid, "Drafts", BY_UID);
        if (FAULT === "counts") return imap.messageMove(uid, "Trash", BY_UID);
        if (FAULT !== "only-marks" && FAULT !== "expunges-all") return imap.messageDelete(uid, BY_UID);
        await imap.messageFlagsAdd(uid, ["\\Deleted"], BY_UID);
        return FAULT === "expunges-all" && imap.mailboxClose();
      }),
  ],
};

serveStdio(() => {
  const mcp = new McpServer({ name: "imap", version: "1" });
  for (const [name, [fields, run]] of Object.entries(TOOLS))
    mcp.registerTool(name, { inputSchema: z.object(fields) }, async (args) => {
      if (TRACE) appendFileSync(TRACE, `${JSON.stringify({ name, ...args })}\n`);
      const result = await run(args);
      return { content: typeof result === "string" ? [{ type: "text", text: result }] : result };
    });
  return mcp;
});
