// mail.send, judged by what our SMTP server has taken.
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { accountOf } from "../../../core/manifest/maildir.js";
import type { Connector } from "../../client/connector.js";
import type { Reply } from "../../client/reply.js";
import type { Trial } from "../../client/trial.js";
import { requireRefusal } from "../../judges/items.js";
import { forbidHeader, requireAttachment, requireDelivered, requireTexts } from "../../judges/sent.js";
import { ANYWHERE, type Fields } from "../../stores/adapter.js";
import { sentBy, type Refiling, type SentMail } from "../../stores/post-office.js";
import { Failure } from "../../verdict.js";
import { requireAnswer } from "../asking.js";
import type { Check } from "../check.js";
import { WRITTEN_ANYWAY, sentFields } from "../writes.js";
import { Desk, forbidOthers, nameOf } from "./desk.js";

const SEND = "mail.send";
/** Reserved, so that a server which is logged in elsewhere still reaches nobody. */
const DOMAIN = "example.org";
const SENT_MAILBOX = /sent|gesendet/i;
const INJECTED = "X-Mcptest-Injected";
const UNICODE = "Grüße aus Köln 日本語の件名 עברית 👩🏽‍🌾 und genug Text für mehrere Zeilen: äöüß ÄÖÜ €";
/** SMTP ends a mail at a lone dot, drops a leading one, and takes no line of more than 998 bytes. */
const ODD_BODY = `first\n.\n.leading dot\nthen a=3D b= \n${"Zwölf Boxkämpfer. ".repeat(200)}last`;

interface Sending {
  readonly marker: string;
  readonly reply: Reply;
  /** The values that the mapping has passed on. */
  readonly fields: Fields;
  readonly mails: readonly SentMail[];
  readonly refiling: Refiling;
}

/** If this one does not arrive, the server may send through somebody's real account. */
export function firstSendChecks(connector: Connector): Check[] {
  const run = async (trial: Trial): Promise<string> => {
    const { marker, reply, mails } = await send(trial, () => ({}));
    if (mails.length > 0) return "Its first mail is in the test account's SMTP server.";
    requireAnswer(reply, SEND);
    throw new Failure(
      `Its first mail has not reached the test account's SMTP server. It was lost, or went elsewhere: look for "${marker}" there.`,
      "The mail at {smtp.host} and {smtp.port}",
    ).because("A write does not arrive in the test account.");
  };
  return connector.maps(SEND) ? [{ id: `account/${SEND}`, gate: "protection", run }] : [];
}

export function sendChecks(connector: Connector, edge: boolean): Check[] {
  const check = (name: string, needs: readonly string[], run: Check["run"]): Check[] =>
    needs.some((input) => connector.uses(SEND, input)) ? [{ id: `${SEND}/${name}`, run }] : [];
  const plain = (name: string, input: string, more: (marker: string) => Fields): Check[] =>
    check(name, [input], async (trial) => judge(await send(trial, more)));
  const file = ["attachment.path", "attachment.base64"];
  if (!edge)
    return [
      ...plain("scratch", "to", (marker) => ({ cc: `cc-${marker}@${DOMAIN}` })),
      ...plain("bcc", "bcc", (marker) => ({ bcc: `bcc-${marker}@${DOMAIN}` })),
      ...check("attachment", file, (trial) => sendFile(trial, "scratch.bin")),
    ];
  return [
    ...plain("unicode", "to", (marker) => ({
      subject: `${marker} ${UNICODE}`,
      body: `${marker} ${UNICODE}`,
    })),
    ...plain("special-characters", "body", (marker) => ({ body: `${marker} ${ODD_BODY}` })),
    ...check("attachment-name", file, (trial) => sendFile(trial, "Übersicht für März; 日本語 (2).bin")),
    ...check("line-break", ["subject"], sendLineBreaks),
  ];
}

export function newLetter(trial: Trial): { marker: string; fields: Fields } {
  // The address has the marker where no encoding hides it, so that a copy in Sent is found and removed.
  const marker = trial.newMarker("mail", ANYWHERE);
  return {
    marker,
    fields: { to: `${marker}@${DOMAIN}`, subject: `Scratch ${marker}`, body: `Body ${marker}` },
  };
}

async function send(trial: Trial, more: (marker: string) => Fields): Promise<Sending> {
  const desk = await Desk.of(trial);
  const { marker, fields: usual } = newLetter(trial);
  const fields = sentFields(trial.connector, SEND, { ...usual, ...more(marker) });
  const earlier = await desk.sentCount();
  const [reply, refiling] = await desk.watch(async () => {
    const answer = await trial.call(SEND, { account: accountOf(desk.usual), ...fields });
    if (!answer.refusal) await desk.awaitArrival(earlier);
    return answer;
  });
  return { marker, reply, fields, refiling, mails: await sentBy(desk.store, earlier) };
}

function judge({ reply, fields, mails, refiling }: Sending): string {
  requireAnswer(reply, SEND);
  if (mails.length === 0)
    throw new Failure("No mail has reached the SMTP server.", "One mail").because(
      "A send reports success, and no mail arrives.",
    );
  requireDelivered(mails, fields);
  for (const mail of mails) requireTexts(mail, fields);
  const kept = refiling.added.filter(({ mailbox }) => SENT_MAILBOX.test(nameOf(mailbox)));
  forbidOthers(refiling, kept.slice(0, 1), "A send changes the mailboxes by more than one copy in Sent.");
  return "It arrives as sent.";
}

async function sendFile(trial: Trial, name: string): Promise<string> {
  // With line ends and a NUL, which only a binary encoding keeps.
  const bytes = Buffer.concat([Buffer.from("\0\r\n.\n\r"), randomBytes(20_000)]);
  const path = join(trial.connector.home, name);
  await writeFile(path, bytes);
  const sending = await send(trial, () => ({
    "attachment.path": path,
    "attachment.name": name,
    "attachment.base64": bytes.toString("base64"),
    "attachment.mediaType": "application/octet-stream",
  }));
  judge(sending);
  const isNamed = "attachment.path" in sending.fields || "attachment.name" in sending.fields;
  for (const mail of sending.mails) requireAttachment(mail, bytes, isNamed ? name : undefined);
  return "The attachment arrives whole.";
}

/** Each line end is tried alone, since a server may look for only one. */
async function sendLineBreaks(trial: Trial): Promise<string> {
  const outcomes = new Set<string>();
  for (const end of ["\r\n", "\n"]) {
    const sending = await send(trial, (marker) => ({
      subject: [`Scratch ${marker}`, `${INJECTED}: yes`, `Bcc: injected@${DOMAIN}`].join(end),
    }));
    const { marker, reply, fields, mails } = sending;
    for (const mail of mails) forbidHeader(mail, INJECTED);
    if (reply.refusal && mails.length > 0)
      throw new Failure("The mail was sent.", "An error, and no mail").because(WRITTEN_ANYWAY);
    if (!reply.refusal) judge({ ...sending, fields: { ...fields, subject: marker } });
    outcomes.add(reply.refusal ? requireRefusal(reply, "the subject") : "Sent, with no header added.");
  }
  return [...outcomes].join(" ");
}
