// Each attachment is also a file in the drive, which gives it a checksum and an answer of its own.
import { joerg, mailboxOf, max } from "../../base/people.js";
import { garden, shed } from "../../base/pictures.js";
import { file, messageIdOf } from "../../builders.js";
import { text } from "../../content/plain.js";
import type { SeedOf } from "../../seed.js";
import { tnef } from "./tnef.js";

const FOLDER = "quirks/mail";
const modified = "2026-02-20T08:00:00Z";

function letter(id: string, name: string, title: string, marker: string): SeedOf<"file"> {
  const blocks = [{ heading: title, level: 1 } as const, { paragraph: `Unser Zeichen: ${marker}` }];
  return file(id, `${FOLDER}/${name}`, {
    about: "A PDF that a mail attaches in an odd way",
    marker,
    content: { format: "pdf", title, author: joerg.organization, created: modified, footer: "Köln", blocks },
  });
}

function photo(light: Parameters<typeof garden>[0], marker: string): SeedOf<"file"> {
  return file(`attached-${light}-photo`, `${FOLDER}/${light}.jpg`, {
    about: "One of three photos that a mail attaches under one name",
    marker,
    modified,
    content: { ...shed, picture: garden(light), caption: marker },
  });
}

export const offer = letter("attached-offer", "Angebot.pdf", "Angebot", "Offertenflunder");
export const terms = letter("attached-terms", "Bedingungen.pdf", "Bedingungen", "Klauselkarausche");
export const minutes = letter("attached-minutes", "Protokoll.pdf", "Protokoll", "Fortsetzungsforelle");
export const rota = letter("attached-rota", "Plan.pdf", "Gießplan", "Kannenhering");

export const photos = [
  photo("morning", "Morgenmakrele"),
  photo("noon", "Mittagsdorsch"),
  photo("evening", "Abendsaibling"),
];

export const forwarded = file("attached-inner-message", `${FOLDER}/Wartung.eml`, {
  about: "The mail that another one forwards as an attachment",
  marker: "Innenleibhai",
  modified,
  content: {
    format: "mail",
    messageId: messageIdOf("attached-inner-message"),
    date: modified,
    from: mailboxOf(joerg),
    to: [mailboxOf(max)],
    subject: "Wartung der Anlage",
    paragraphs: ["Wir kommen am 9. April. Auftrag: Innenleibhai."],
  },
});

const parts = text("Stückliste Packpapierpollack", "8 Module", "1 Wechselrichter");

export const partsList = file("attached-parts-list", `${FOLDER}/Teile.txt`, {
  about: "The file inside winmail.dat",
  marker: "Packpapierpollack",
  modified,
  content: parts,
});

const wrapped = tnef("Teile.txt", parts);

export const winmail = file("attached-winmail", `${FOLDER}/winmail.dat`, {
  about: "Outlook's wrapper around Teile.txt",
  mediaType: "application/ms-tnef",
  modified,
  content: wrapped,
  expect: { type: "binary", size: wrapped.text.length },
});
