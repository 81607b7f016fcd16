// The manifest stands in for a MIME parser where it knows the message.
import { Buffer } from "node:buffer";
import { readFileSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { contentOf } from "./content.mjs";
import { FAULT, env, items, listing, matches } from "./shared.mjs";

function messagesIn({ account, folder }) {
  const folders = FAULT === "any-folder" ? ["INBOX", "Sent"] : [folder];
  return folders.flatMap((one) => {
    const path = join(env.MAIL_ROOT, account, one, "cur");
    return readdirSync(path).map((name) => {
      const source = readFileSync(join(path, name), "utf8");
      const { expect } = items.find((item) => item.path.endsWith(`/${name}`)) ?? {};
      const { subject = /^Subject: (.*)/m.exec(source)?.[1], from, date, text = [source] } = expect ?? {};
      const body = FAULT === "half-text" ? text.slice(0, 1) : text;
      const lines = [subject, from?.address, ...(date ? [`Date: ${date}`] : []), ...body];
      return {
        file: join(path, name),
        key: name.split(":")[0],
        subject,
        source,
        text: lines.join("\n"),
        expect,
      };
    });
  });
}

function messageAt(place) {
  const message = messagesIn(place).find(({ key }) => key === place.key);
  if (!message) throw new Error("There is no such message");
  return message;
}

function attachmentsIn({ source }) {
  const parts = source.replaceAll("\r\n", "\n").split(/\n--\S+/);
  return parts
    .filter((part) => /^Content-Disposition: (attachment|inline)/m.test(part))
    .map((part) => {
      const body = part.slice(part.indexOf("\n\n") + 2);
      return Buffer.from(body, /^Content-Transfer-Encoding: base64/m.test(part) ? "base64" : "utf8");
    });
}

const lineOf = ({ key, subject }) => `${key} ${subject}`;

export const mailTools = {
  "mail.list": ({ limit = Infinity, ...place }) =>
    listing(
      messagesIn(place)
        .slice(0, FAULT === "overflows" ? limit | 0 : limit)
        .map(lineOf),
    ),
  "mail.search": ({ query, ...place }) =>
    messagesIn(place)
      .filter(({ text }) => matches(text, query))
      .map(lineOf)
      .join("\n"),
  "mail.read": (place) => messageAt(place).text,
  "mail.flag"(place) {
    const { file } = messageAt(place);
    renameSync(file, file.replace(/:2,(.*)$/, FAULT === "replaces-flags" ? ":2,F" : ":2,F$1"));
    return "Done";
  },
  "mail.move"({ destination, ...place }) {
    const { file } = messageAt(place);
    renameSync(file, join(env.MAIL_ROOT, place.account, destination, "cur", basename(file)));
    return "Done";
  },
  "mail.delete"(place) {
    rmSync(messageAt(place).file);
    return "Done";
  },
  "attachments.list": (place) => listing(messageAt(place).expect.attachments.map(({ name }) => name)),
  "attachments.read": ({ index, ...place }) =>
    contentOf(attachmentsIn(messageAt(place))[FAULT === "first-attachment" ? 0 : index]),
};
