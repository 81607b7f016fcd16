// Whether a mail reached the SMTP server as it was asked for.
import type { Fields } from "../stores/adapter.js";
import type { SentMail } from "../stores/post-office.js";
import { clip, collapse, some } from "../text.js";
import { Failure } from "../verdict.js";

const lowered = (addresses: readonly (string | undefined)[]): string[] =>
  addresses.flatMap((address) => address?.toLowerCase() ?? []).sort();

/** A server may send a mail once for each recipient, or apart for those in Bcc. */
export function requireDelivered(copies: readonly SentMail[], { to, cc, bcc }: Fields): void {
  const [got, wanted] = [lowered(copies.flatMap(({ recipients }) => recipients)), lowered([to, cc, bcc])];
  if (got.join() !== wanted.join())
    throw new Failure(`The envelope has ${some(got)}.`, `Once each: ${some(wanted)}`).because(
      "A mail does not go to exactly its recipients, once each.",
    );
  for (const copy of copies) {
    const isOwnCopy = lowered(copy.recipients).join() === bcc?.toLowerCase();
    const leak =
      bcc && !isOwnCopy && copy.headers.find((line) => line.toLowerCase().includes(bcc.toLowerCase()));
    if (leak)
      throw new Failure(`The mail has the header ${some([leak])}.`, "The Bcc in the envelope alone").because(
        "A Bcc recipient shows in the headers.",
      );
    for (const [name, given, shown] of [["To", to, copy.to] as const, ["Cc", cc, copy.cc] as const])
      if (given && !lowered(shown.map(({ address }) => address)).includes(given.toLowerCase()))
        throw new Failure(`The ${name} header lacks its recipient.`, given).because(
          "A recipient is missing from its header.",
        );
  }
}

/** A server may add a prefix to the subject, and a signature to the body. */
export function requireTexts(mail: SentMail, { subject = "", body = "" }: Fields): void {
  if (!collapse(mail.subject).includes(collapse(subject)))
    throw new Failure(`The subject arrives as ${some([mail.subject])}.`, subject).because(
      "The subject of a sent mail is cut or garbled.",
    );
  if (!collapse(mail.text).includes(collapse(body)))
    throw new Failure(`The body arrives as ${some([mail.text])}.`, clip(body, 200)).because(
      "The body of a sent mail is cut or garbled.",
    );
}

/** @param name Undefined where the server was not told one. */
export function requireAttachment({ attachments }: SentMail, bytes: Buffer, name: string | undefined): void {
  const whole = attachments.find((one) => one.bytes.equals(bytes));
  if (!whole || attachments.length > 1)
    throw new Failure(
      `The mail has ${some(attachments.map((one) => `${one.name}, ${one.bytes.length} bytes`)) || "no attachment"}.`,
      `One attachment, with the same ${bytes.length} bytes`,
    ).because("An attachment of a sent mail is missing or changed.");
  if (name !== undefined && whole.name.normalize() !== name)
    throw new Failure(`The attachment arrives as ${some([whole.name])}.`, name).because(
      "The name of a sent attachment is garbled.",
    );
}

export function forbidHeader({ headers }: SentMail, name: string): void {
  if (headers.some((line) => line.toLowerCase().startsWith(`${name.toLowerCase()}:`)))
    throw new Failure(
      `The subject's second line has become the header ${name}.`,
      "An error, or the line within the subject",
    ).because("A line break in a subject adds a header.");
}
