import { readFile } from "node:fs/promises";
import iconv from "iconv-lite";
import { simpleParser, type AddressObject, type ParsedMail } from "mailparser";
import { matches } from "../listing.js";

export interface Summary {
  readonly subject: string;
  readonly from: string[];
  readonly to: string[];
  readonly date?: string;
  readonly attachments: { number: number; name: string; type: string; size: number }[];
}

export interface Message extends Summary {
  readonly cc: string[];
  readonly messageId?: string;
  readonly text: string;
}

/** Undefined if the message does not fit the query. */
export async function summarize({
  file,
  query,
}: {
  file: string;
  query?: string;
}): Promise<Summary | undefined> {
  const { subject, from, to, cc, date, attachments, text } = await read({ file });
  const texts = [subject, text, ...from, ...to, ...cc, ...attachments.map(({ name }) => name)];
  return query === undefined || matches(query, texts) ? { subject, from, to, date, attachments } : undefined;
}

export async function read({ file }: { file: string }): Promise<Message> {
  const mail = await parse(file);
  return {
    subject: mail.subject ?? "",
    from: addressesOf(mail.from),
    to: addressesOf(mail.to),
    cc: addressesOf(mail.cc),
    date: dateOf(mail),
    messageId: mail.messageId,
    attachments: mail.attachments.map(({ filename, contentType, size }, index) => ({
      number: index + 1,
      name: filename ?? `attachment-${index + 1}`,
      type: contentType,
      size,
    })),
    text: textOf(mail),
  };
}

export async function extract(job: {
  file: string;
  number: number;
}): Promise<{ name: string; bytes: Uint8Array }> {
  const { attachments } = await parse(job.file);
  const attachment = attachments[job.number - 1];
  if (!attachment)
    throw new Error(`There is no attachment ${job.number}: the message has ${attachments.length}.`);
  return { name: attachment.filename ?? `attachment-${job.number}`, bytes: attachment.content };
}

async function parse(file: string): Promise<ParsedMail> {
  return simpleParser(await readFile(file), {
    skipImageLinks: true,
    skipTextToHtml: true,
    skipTextLinks: true,
  });
}

/** mailparser leaves UTF-7 as it is, and Exchange writes its delivery notices in it. */
function textOf({ text = "", headerLines }: ParsedMail): string {
  const isUtf7 = headerLines.some(
    ({ key, line }) => key === "content-type" && /charset=\S*utf-7/i.test(line),
  );
  return isUtf7 ? iconv.decode(Buffer.from(text), "utf-7") : text;
}

function addressesOf(header: AddressObject | AddressObject[] = []): string[] {
  return [header]
    .flat()
    .flatMap(({ value }) => value.flatMap((one) => one.group ?? one))
    .map(({ name, address = "" }) => (name ? `${name} <${address}>` : address));
}

/** From the header itself, since mailparser gives the present time for one that it cannot read. */
function dateOf({ headerLines }: ParsedMail): string | undefined {
  const line = headerLines.find(({ key }) => key === "date")?.line ?? "";
  return new Date(line.slice("date:".length)).toJSON() ?? undefined;
}
