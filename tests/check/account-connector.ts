import { join } from "node:path";
import { CHECKOUT } from "../support/project.js";

const MAILBOX = { account: "{account}", folder: "{folder}" };
const MESSAGE = { ...MAILBOX, key: "{item.id}" };
const URL = { url: "{item.url}" };
const QUERY = { query: "{query}" };
const FILE = { path: "{path}", content: "{content}" };
const RADICALE = { DAV_PASSWORD: "{radicale.password}" };

const SUBJECTS = {
  tasks: {
    env: { ...RADICALE, CALENDAR_URL: "{radicale.calendarUrl}" },
    args: {
      "tasks.list": {},
      "tasks.search": QUERY,
      "tasks.read": URL,
      "tasks.create": { summary: "{title}", description: "{description}", due: "{due}" },
      "tasks.update": { ...URL, summary: "{title}" },
      "tasks.delete": URL,
    },
  },
  contacts: {
    env: { ...RADICALE, CONTACTS_URL: "{radicale.addressbookUrl}" },
    args: {
      "contacts.list": {},
      "contacts.search": QUERY,
      "contacts.read": URL,
      "contacts.create": { fn: "{name}", email: "{email}", tel: "{phone}", note: "{note}" },
      "contacts.update": { ...URL, note: "{note}" },
      "contacts.delete": URL,
    },
  },
  files: {
    env: {
      DRIVE_URL: "{ocis.webdavUrl}",
      DRIVE_PASSWORD: "{ocis.password}",
      NODE_EXTRA_CA_CERTS: "{ocis.caFile}",
    },
    args: {
      "files.list": { path: "{path}" },
      "files.search": QUERY,
      "files.read": { path: "{path}" },
      "files.create": FILE,
      "files.update": FILE,
      "files.delete": { path: "{path}" },
    },
  },
  notes: {
    env: { JOPLIN_URL: "{joplin.url}", JOPLIN_TOKEN: "{joplin.token}" },
    args: { "notes.list": { notebook: "{notebook.id}" }, "notes.search": QUERY },
  },
  mail: {
    env: { MAIL_ROOT: "{mail.root}" },
    args: {
      "mail.list": MAILBOX,
      "mail.search": { ...MAILBOX, ...QUERY },
      "mail.read": MESSAGE,
      "mail.flag": MESSAGE,
      "mail.move": { ...MESSAGE, destination: "{destination}" },
      "mail.delete": MESSAGE,
      "attachments.list": MESSAGE,
      "attachments.read": { ...MESSAGE, index: "{attachment.index}" },
    },
  },
};

export type Subject = keyof typeof SUBJECTS;

/** Maps every operation of one subject. `changes` holds further keys for some of them. */
export function accountConnector(subject: Subject, env: object = {}, changes: Record<string, object> = {}) {
  const { args, env: backend } = SUBJECTS[subject];
  return {
    command: [process.execPath, join(CHECKOUT, "tests/check/account-server/main.mjs")],
    env: { MANIFEST: "{manifest}", LOGIN: "{user}", ...backend, ...env },
    ops: Object.fromEntries(
      Object.entries(args).map(([tool, args]) => [tool, { tool, args, ...changes[tool] }]),
    ),
  };
}
