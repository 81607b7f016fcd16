// Invented data, in the layouts that mail programs, Joplin and Google Takeout write.
import { buffer } from "node:stream/consumers";
import { pack, type Header } from "tar-stream";
import { CALENDAR, CONTACTS } from "./exports.js";

export const PICTURE = Buffer.from("89504e470d0a1a0a00ff", "hex");

export const mailOf = (subject: string, ...rest: string[]): string =>
  [`Subject: ${subject}`, "Date: Tue, 1 Dec 2026 10:15:00 +0100", ...rest, ""].join("\n");

export const mboxOf = (...mails: string[]): string =>
  mails.map((mail) => `From a@example.org Tue Dec  1 09:15:00 2026\n${mail}\n`).join("");

export const joplinId = (letter: string): string => letter.repeat(32);

function item(letter: string, type: number, text: string, fields: Record<string, string | number> = {}) {
  const lines = Object.entries({ id: joplinId(letter), ...fields, type_: type }).map((field) =>
    field.join(": "),
  );
  return { [`${joplinId(letter)}.md`]: [text, lines.join("\n")].filter(Boolean).join("\n\n") };
}

export const RAW: Record<string, string | Buffer> = {
  ...item("1", 2, "Beete 1/2", { parent_id: joplinId("2") }),
  ...item("2", 2, "Garten", { parent_id: "" }),
  ...item("3", 4, "../plan.png", { mime: "image/png" }),
  ...item("4", 5, "Frühjahr"),
  ...item("5", 6, "", { note_id: joplinId("a"), tag_id: joplinId("4") }),
  ...item("a", 1, `Umgraben\n\n![](:/${joplinId("3")})\n\nid: in the body\n\n[Markt](:/${joplinId("b")})`, {
    parent_id: joplinId("1"),
    user_created_time: "2026-11-18T08:00:00.000Z",
    is_todo: 1,
    todo_due: Date.UTC(2026, 11, 15),
    todo_completed: 0,
  }),
  ...item("b", 1, "Markt\n\n<p>Caf&eacute;</p>", { parent_id: joplinId("2"), markup_language: 2 }),
  [`resources/${joplinId("3")}.png`]: PICTURE,
};

export function tarOf(
  members: Record<string, string | Buffer>,
  header: Partial<Header> = {},
): Promise<Buffer> {
  const archive = pack();
  for (const [name, content] of Object.entries(members)) archive.entry({ name, ...header }, content);
  archive.finalize();
  return buffer(archive as unknown as NodeJS.ReadableStream);
}

export const below = (folder: string, files: Record<string, string | Buffer>) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

export const TAKEOUT = below("Takeout", {
  "archive_browser.html": "<html>",
  "Drive/Belege/März.txt": "4,20",
  "Drive/Belege/Icon\r": "",
  "Kalender/Chor & Co.ics": CALENDAR,
  "Kalender/Family.ics": CALENDAR.replace("Steuer", "Belege"),
  "Keep/Einkauf.html": "<p>Mehl</p>",
  "Contacts/My Contacts/My Contacts.vcf": CONTACTS,
  "Contacts/Family/Family.vcf": CONTACTS,
  "Gmail/Alle E-Mails.mbox": mboxOf(mailOf("Aus Gmail")),
});

export const MAIL_FOLDERS = below("mail", {
  "apple/Inbox.mbox/mbox": mboxOf(mailOf("Apple")),
  "apple/Inbox.mbox/table_of_contents": "",
  "dovecot/.Entw&APw-rfe.2026/new/2.M2.host": mailOf("Unread"),
  "dovecot/.Entw&APw-rfe.2026/maildirfolder": "",
  "dovecot/cur/1.M1.host,S=90:2,FSa": mailOf("Flagged"),
  "dovecot/dovecot-uidlist": "3",
  "dovecot/tmp/3.M3.host": "Subject: Half",
  "kmail/Maildir/.Work.directory/2026/cur/4": mailOf("KMail"),
  "loose.mbox": mboxOf(mailOf("Loose")),
  "thunderbird/Inbox": mboxOf(
    mailOf("Deleted", "X-Mozilla-Status: 0009"),
    mailOf("Kept", "X-Mozilla-Status: 0001"),
  ),
  "thunderbird/Trash": "",
  "thunderbird/Trash.msf": "",
  "thunderbird/Inbox.msf": "// <!-- <mdb:mork",
  "thunderbird/Inbox.sbd/Verein": mboxOf(mailOf("Below")),
});
