// What each file and folder of the `include` folder stands for.
import { posix } from "node:path";
import type { ContainerSeed } from "../../seeds/seed.js";
import { readCalendar } from "./calendar/index.js";
import { readContacts } from "./contacts/index.js";
import { collectionAt } from "./dav/item.js";
import { readPlainFile } from "./files.js";
import { isInMaildir, isUpkeep, mailboxAt } from "./mail/folders.js";
import { readMail, readMbox } from "./mail/index.js";
import { isMbox } from "./mail/mbox.js";
import { isNoteFile, notebookAt, readNote } from "./notes/index.js";
import { isInRawExport, readJex, readRawExport } from "./notes/joplin-files.js";
import { LIMITS, type Entry, type Source } from "./source.js";

export interface Reader {
  readonly limitMiB: number;
  readonly read: (source: Source) => Promise<Entry[]>;
  /** The file's whole folder is one export, and is the source in its place. */
  readonly takesFolder?: true;
}

export interface Section {
  /** Undefined for a file that is left out unless an item takes it. Nobody misses an "unwanted" one. */
  readonly readerOf: (file: Source) => Promise<Reader | "unwanted" | undefined>;
  readonly containersAt: (folders: readonly string[], isEmpty: boolean) => ContainerSeed[];
}

const byExtension =
  (extension: RegExp, read: Reader["read"]): Section["readerOf"] =>
  ({ name }) =>
    Promise.resolve(extension.test(name) ? { limitMiB: LIMITS.collection, read } : undefined);

const files: Section = {
  readerOf: () => Promise.resolve({ limitMiB: LIMITS.file, read: readPlainFile }),
  containersAt: (folders) => [{ kind: "folder", path: folders.join("/") }],
};

const calendar: Section = {
  readerOf: byExtension(/\.(ics|ical)$/i, readCalendar),
  containersAt: (folders, isEmpty) => (isEmpty ? collectionAt("calendar", folders) : []),
};

const contacts: Section = {
  readerOf: byExtension(/\.(vcf|vcard)$/i, readContacts),
  containersAt: (folders, isEmpty) => (isEmpty ? collectionAt("addressbook", folders) : []),
};

const mail: Section = {
  async readerOf(file) {
    if (/\.eml$/i.test(file.name) || isInMaildir(file)) return { limitMiB: LIMITS.mail, read: readMail };
    if (isUpkeep(file)) return "unwanted";
    return (await isMbox(file)) ? { limitMiB: LIMITS.export, read: readMbox } : undefined;
  },
  containersAt: mailboxAt,
};

const notes: Section = {
  async readerOf(file) {
    if (file.folders.includes("_resources")) return "unwanted";
    if (/\.jex$/i.test(file.name)) return { limitMiB: LIMITS.export, read: readJex };
    if (await isInRawExport(file)) return { limitMiB: LIMITS.note, read: readRawExport, takesFolder: true };
    return isNoteFile(file.name) ? { limitMiB: LIMITS.note, read: readNote } : undefined;
  },
  containersAt: notebookAt,
};

const SECTIONS = new Map(Object.entries({ files, mail, calendar, contacts, notes }));
/** Google names most folders in the user's language, so their files' extensions have to tell. */
const IN_TAKEOUT = new Map(Object.entries({ ".ics": calendar, ".vcf": contacts, ".mbox": mail }));
const TAKEOUT_INDEX = "archive_browser.html";

/**
 * The section that an entry is in, and its path below that.
 * @param topFiles The files in the `include` folder itself.
 */
export function sectionOf(name: string, topFiles: readonly string[]): [Section | undefined, string[]] {
  const inner = name.replace(/^(takeout\b[^/]*\/)+/i, "");
  const [top = "", ...below] = inner.split("/");
  if (/^(Google )?Drive$/.test(top)) return [files, below];
  if (inner === name && !topFiles.includes(TAKEOUT_INDEX)) return [SECTIONS.get(top.toLowerCase()), below];
  if (/^(Google )?(Keep|Notizen)$/.test(top)) return [notes, [top, ...below]];
  const section = SECTIONS.get(top.toLowerCase()) ?? IN_TAKEOUT.get(posix.extname(name));
  // Each file is a calendar of its own there, and two may hold the same event. The extension stays in its
  // address, since Google has both a calendar and an address book "Family".
  const isCalendar = section === calendar && below.length === 1 && name.endsWith(".ics");
  return [section, isCalendar ? [...below, ...below] : below];
}

/** A file at the top that nobody expects to be seeded. */
export function isReadMe(name: string): boolean {
  return /^(\.|readme)[^/]*$/i.test(name) || posix.basename(name) === TAKEOUT_INDEX;
}
