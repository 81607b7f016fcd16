import { z } from "zod";
import { COUNTED } from "./counts.js";
import { expectSchema } from "./expect/index.js";
import { KINDS } from "./kinds.js";

const instant = z.iso.datetime();
const joplinId = z.string().regex(/^[0-9a-f]{32}$/);

const fixture = z.object({
  file: z.string().describe("The generated file, relative to the manifest"),
  mediaType: z.string(),
  size: z.int().nonnegative(),
  sha256: z.string(),
});

const item = fixture.extend({
  id: z.string(),
  preset: z.string(),
  about: z.string().describe("One line on what the item is"),
  path: z.string().describe("Where the item lives in its backend, below the account's root"),
  marker: z.string().optional().describe("A unique ASCII word inside the item, where it can hold one"),
  edge: z.literal(true).optional().describe("An odd item, which the edge layer of `check` asks for"),
  quirk: z.string().optional().describe("The kind of oddity. Relatives share it"),
  report: z.url().optional().describe("A public bug report of a client that failed on such an item"),
  rightClient: z.string().optional().describe("Of a quirk: a sentence on what a right client does"),
  deliveredAsFile: z.string().optional().describe("Why it is a file, and not in the backend of its type"),
  source: z.string().optional().describe("The user's file that it comes from, below the `include` folder"),
  expect: expectSchema,
});

export const itemSchema = z.discriminatedUnion("kind", [
  item.extend({ kind: z.literal("file"), sha1: z.string(), modified: instant }),
  item.extend({
    kind: z.literal("mail"),
    modified: instant,
    // An older manifest lacks these three.
    imapMailbox: z.string().optional().describe("Its mailbox over IMAP, decoded, with / between levels"),
    imapUid: z.int().positive().optional().describe("Its UID there, which is the same after every reset"),
    imapSize: z.int().nonnegative().optional().describe("Its size with CRLF line ends, as IMAP sends it"),
  }),
  item.extend({ kind: z.literal("event"), uid: z.string() }),
  item.extend({ kind: z.literal("task"), uid: z.string() }),
  item.extend({ kind: z.literal("contact"), uid: z.string() }),
  item.extend({
    kind: z.literal("note"),
    uid: joplinId,
    notebookUid: joplinId,
    title: z.string(),
    created: instant,
    modified: instant,
    todo: z.object({ due: instant.optional(), completed: instant.optional() }).optional(),
    trashed: instant.optional().describe("When it went to the trash, which ordinary lists leave out"),
    tags: z.array(z.object({ uid: joplinId, title: z.string() })),
    attachments: z.array(fixture.extend({ uid: joplinId, title: z.string() })),
  }),
]);

const container = z.object({ preset: z.string(), path: z.string() });
const collection = container.extend({ title: z.string(), description: z.string() });

export const containerSchema = z.discriminatedUnion("kind", [
  container.extend({ kind: z.literal("folder") }),
  container.extend({
    kind: z.literal("mailbox"),
    keywords: z
      .array(z.string())
      .optional()
      .describe("What the flags a, b, c … mean, as dovecot-keywords has it"),
  }),
  collection.extend({
    kind: z.literal("calendar"),
    color: z.string(),
    components: z.array(z.enum(["VEVENT", "VTODO"])),
  }),
  collection.extend({ kind: z.literal("addressbook") }),
  container.extend({
    kind: z.literal("notebook"),
    uid: joplinId,
    parentUid: joplinId.optional(),
    title: z.string(),
  }),
]);

export const manifestSchema = z.object({
  format: z.literal(1),
  referenceDate: z.iso.date(),
  presets: z.array(z.string()),
  scale: z.number().optional().describe("With the large preset: what its counts were multiplied by"),
  counts: z.record(z.enum(COUNTED), z.int()).optional().describe("With the large preset: what it holds"),
  custom: z.literal(true).optional().describe("Whether the user has added items or switched some off"),
  missingKinds: z
    .array(z.enum(KINDS))
    .optional()
    .describe("Only in a partial manifest: the kinds that are not generated for this date and these presets"),
  checksum: z.string().describe("Tells a manifest as generated from one that was cut or edited"),
  containers: z
    .array(containerSchema)
    .describe("Folders, mailboxes, collections and notebooks, empty ones too"),
  items: z.array(itemSchema),
});

export type ManifestData = z.infer<typeof manifestSchema>;
export type Item = z.infer<typeof itemSchema>;
export type Container = z.infer<typeof containerSchema>;
export type Fixture = z.infer<typeof fixture>;
export type Kind = Item["kind"];
export type ItemOf<K extends Kind> = Extract<Item, { kind: K }>;
export type ContainerOf<K extends Container["kind"]> = Extract<Container, { kind: K }>;
