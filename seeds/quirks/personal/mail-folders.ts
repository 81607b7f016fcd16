import { quirk } from "../../builders.js";
import type { ContainerSeed, SeedOf } from "../../seed.js";
import { ACCOUNT, INBOX, oddMail } from "./odd-mail.js";

/** Twenty, so that their letters include those of all six standard flags in lower case. */
const KEYWORDS = [
  ...["$Forwarded", "$MDNSent", "$label1", "$label2", "$label3", "NonJunk", "Kasse", "Vorstand", "Solar"],
  ...["Wasser", "Kompost", "Saatgut", "Werkzeug", "Feste", "Presse", "Stadt", "Spenden", "Bienen", "Kinder"],
  "Wiedervorlage",
];

const FOLDERS = {
  drafts: "Entw&APw-rfe",
  ampersand: "Haus &- Hof",
  taipei: "&U,BTFw-",
  oneDown: "Verein",
  belowPlainFolder: "Archiv/2025",
  belowMailbox: "Verein/Kasse",
};

export const mailboxes: ContainerSeed[] = [
  { kind: "mailbox", path: `${ACCOUNT}/${INBOX}`, keywords: KEYWORDS },
  ...Object.values(FOLDERS).map((folder) => ({ kind: "mailbox", path: `${ACCOUNT}/${folder}` }) as const),
];

interface Filed {
  readonly about: string;
  readonly marker: string;
  readonly folder: string;
  readonly decoded?: string;
}

function filed(id: string, { decoded, ...fields }: Filed): SeedOf<"mail"> {
  return oddMail(id, {
    ...fields,
    at: "2026-03-02T08:00",
    subject: `Ablage ${fields.marker}`,
    text: ["Diese Nachricht ist die einzige in ihrem Ordner."],
    expect: { folder: decoded ?? fields.folder },
  });
}

export const mailFolders = [
  ...quirk(
    "folder-name-modified-utf7",
    "https://github.com/djcb/mu/issues/68",
    filed("folder-name-modified-utf7", {
      about: "In a folder whose umlaut is in IMAP's modified UTF-7 on disk",
      marker: "Entwurfselritze",
      folder: FOLDERS.drafts,
      decoded: "Entwürfe",
    }),
    filed("folder-name-with-ampersand", {
      about: "In a folder with an ampersand, which modified UTF-7 writes as &-",
      marker: "Hofhornhecht",
      folder: FOLDERS.ampersand,
      decoded: "Haus & Hof",
    }),
    filed("folder-name-in-chinese", {
      about: "In a folder whose modified UTF-7 has a comma where base64 has a slash",
      marker: "Taifuntilapia",
      folder: FOLDERS.taipei,
      decoded: "台北",
    }),
  ),
  ...quirk(
    "nested-maildir-folders",
    "https://github.com/kdeldycke/mail-deduplicate/issues/973",
    filed("nested-maildir-folders", {
      about: "Two levels down, below a plain directory that has no cur, new or tmp",
      marker: "Tiefseeteufel",
      folder: FOLDERS.belowPlainFolder,
    }),
    filed("maildir-folder-with-child", {
      about: "One level down, in a folder that also holds another",
      marker: "Elternseeling",
      folder: FOLDERS.oneDown,
    }),
    filed("maildir-folder-inside-folder", {
      about: "In a folder that lies beside its parent's cur, new and tmp",
      marker: "Nestgrundel",
      folder: FOLDERS.belowMailbox,
    }),
  ),
  ...quirk(
    "maildir-keyword-flags",
    "https://github.com/neomutt/neomutt/pull/4356",
    oddMail("maildir-keyword-flags", {
      about: "Flagged and seen, with twenty keyword letters that the file dovecot-keywords names",
      marker: "Etikettenegli",
      at: "2026-03-03T08:00",
      subject: "Jahresplanung",
      text: ["Der Plan Etikettenegli betrifft alle Gruppen."],
      flags: "FSabcdefghijklmnopqrst",
      expect: { flags: ["flagged", "seen"], keywords: KEYWORDS },
    }),
  ),
];
