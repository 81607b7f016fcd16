const ITEM = ["item.id", "item.uid", "item.name", "item.path", "item.url", "item.etag", "item.etag.bare"];
const WINDOW = ["start", "end", "startDate", "endDate"];
const EVENT = ["title", "description", "location", "start", "end", "allDay"];
const TASK = ["title", "description", "due"];
const CONTACT = ["name", "givenName", "familyName", "email", "phone", "organization", "note"];
const FILE = ["path", "folder", "name"];
const NOTE = ["title", "body"];
const CALENDAR = ["calendar.url", "calendar.path", "calendar.name", "calendar.title"];
const ADDRESS_BOOK = ["addressbook.url", "addressbook.path", "addressbook.name", "addressbook.title"];
const NOTEBOOK = ["notebook.id", "notebook.title", "notebook.path"];
const MAILBOX = ["account", "folder"];
const MESSAGE = [
  "item.id",
  "item.uid",
  "item.name",
  "item.path",
  "item.imapUid",
  "item.imapMailbox",
  ...MAILBOX,
];
const LETTER = ["to", "cc", "bcc", "subject", "body"];
const ENCLOSURE = ["attachment.path", "attachment.name", "attachment.base64", "attachment.mediaType"];

/** What a connector can be asked to do, and the placeholders that each operation's arguments may hold. */
export const OPERATIONS = {
  "events.list": [...CALENDAR, ...WINDOW, "limit"],
  "events.search": [...CALENDAR, "query", ...WINDOW, "limit"],
  "events.read": [...CALENDAR, ...ITEM],
  "events.create": [...CALENDAR, ...EVENT],
  "events.update": [...CALENDAR, ...ITEM, ...EVENT],
  "events.delete": [...CALENDAR, ...ITEM],
  "tasks.list": [...CALENDAR, "limit"],
  "tasks.search": [...CALENDAR, "query", "limit"],
  "tasks.read": [...CALENDAR, ...ITEM],
  "tasks.create": [...CALENDAR, ...TASK],
  "tasks.update": [...CALENDAR, ...ITEM, ...TASK],
  "tasks.delete": [...CALENDAR, ...ITEM],
  "contacts.list": [...ADDRESS_BOOK, "limit"],
  "contacts.search": [...ADDRESS_BOOK, "query", "limit"],
  "contacts.read": [...ADDRESS_BOOK, ...ITEM],
  "contacts.create": [...ADDRESS_BOOK, ...CONTACT],
  "contacts.update": [...ADDRESS_BOOK, ...ITEM, ...CONTACT],
  "contacts.delete": [...ADDRESS_BOOK, ...ITEM],
  "files.list": ["path", "limit"],
  "files.search": ["query", "limit"],
  "files.read": [...ITEM, ...FILE],
  "files.create": [...FILE, "content"],
  "files.update": [...ITEM, ...FILE, "content"],
  "files.delete": [...ITEM, ...FILE],
  "notes.list": [...NOTEBOOK, "limit"],
  "notes.search": ["query", "limit"],
  "notes.read": ["item.id", "item.uid"],
  "notes.create": [...NOTE, ...NOTEBOOK],
  "notes.update": ["item.id", "item.uid", ...NOTE],
  "notes.delete": ["item.id", "item.uid"],
  "mail.list": [...MAILBOX, "limit"],
  "mail.search": ["query", ...MAILBOX, "limit"],
  "mail.read": MESSAGE,
  "mail.send": [...LETTER, ...ENCLOSURE, "account"],
  "mail.flag": MESSAGE,
  "mail.move": [...MESSAGE, "destination"],
  "mail.delete": MESSAGE,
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
