const ITEM = ["item.id", "item.uid", "item.name", "item.path", "item.url", "item.etag"];
const WINDOW = ["start", "end", "startDate", "endDate"];
const EVENT = ["title", "description", "location", "start", "end"];
const TASK = ["title", "description", "due"];
const CONTACT = ["name", "givenName", "familyName", "email", "phone", "note"];
const FILE = ["path", "folder", "name"];
const NOTE = ["title", "body"];
const MAILBOX = ["account", "folder"];
const MESSAGE = ["item.id", "item.uid", "item.name", "item.path", ...MAILBOX];

/** What a connector can be asked to do, and the placeholders that each operation's arguments may hold. */
export const OPERATIONS = {
  "events.list": [...WINDOW, "limit"],
  "events.search": ["query", ...WINDOW, "limit"],
  "events.read": ITEM,
  "events.create": EVENT,
  "events.update": [...ITEM, ...EVENT],
  "events.delete": ITEM,
  "tasks.list": ["limit"],
  "tasks.search": ["query", "limit"],
  "tasks.read": ITEM,
  "tasks.create": TASK,
  "tasks.update": [...ITEM, ...TASK],
  "tasks.delete": ITEM,
  "contacts.list": ["limit"],
  "contacts.search": ["query", "limit"],
  "contacts.read": ITEM,
  "contacts.create": CONTACT,
  "contacts.update": [...ITEM, ...CONTACT],
  "contacts.delete": ITEM,
  "files.list": ["path", "limit"],
  "files.search": ["query", "limit"],
  "files.read": [...ITEM, ...FILE],
  "files.create": [...FILE, "content"],
  "files.update": [...ITEM, ...FILE, "content"],
  "files.delete": [...ITEM, ...FILE],
  "notes.list": ["notebook.id", "notebook.title", "limit"],
  "notes.search": ["query", "limit"],
  "notes.read": ["item.id", "item.uid"],
  "notes.create": [...NOTE, "notebook.id", "notebook.title"],
  "notes.update": ["item.id", "item.uid", ...NOTE],
  "notes.delete": ["item.id", "item.uid"],
  "mail.list": [...MAILBOX, "limit"],
  "mail.search": ["query", ...MAILBOX, "limit"],
  "mail.read": MESSAGE,
  "attachments.list": MESSAGE,
  "attachments.read": [
    ...MESSAGE,
    "attachment.name",
    "attachment.index",
    "attachment.number",
    "attachment.id",
  ],
} satisfies Record<string, readonly string[]>;

export type Operation = keyof typeof OPERATIONS;

export const OPERATION_NAMES = Object.keys(OPERATIONS) as Operation[];
