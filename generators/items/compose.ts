// From the fields of `add` to bytes, by way of the builders, checks and generators that make the seeded items.
import { randomBytes } from "node:crypto";
import mime from "mime";
import type { Placement } from "../../core/engine/store.js";
import type { Expect } from "../../core/manifest/expect/index.js";
import { USUAL_MAIL_ACCOUNT } from "../../core/manifest/home.js";
import { FLAGS, pathOfMessage } from "../../core/manifest/maildir.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError, messageOf } from "../../core/support/errors.js";
import { sha256 } from "../../core/support/hash.js";
import { describe, isObject, WrongField } from "../../seeds/calls.js";
import type { Content } from "../../seeds/content/index.js";
import { formatInstant } from "../../seeds/dates.js";
import { bytesIn, defined, type Generated } from "../../seeds/defaults/loose.js";
import { check } from "../../seeds/input/check.js";
import { path as pathSchema } from "../../seeds/input/text.js";
import * as build from "../../seeds/public.js";
import type { Seed, SeedOf } from "../../seeds/seed.js";
import { render } from "../formats.js";
import { checked } from "../own-seeds.js";
import type { Draft, Setting } from "./entry.js";

export type Fields = Readonly<Record<string, unknown>>;

const USUAL_NOTEBOOK = "Test notes";
const USUAL_INBOX = `${USUAL_MAIL_ACCOUNT}/INBOX`;
/** It is held in memory, as are the copies that a comparison takes. */
const LARGEST_FILE = 2 ** 30;
/** A seed has its place among the builder's arguments, and an added item among its fields. */
const PLACES = {
  event: "collection",
  task: "collection",
  contact: "collection",
  note: "notebook",
  mail: "mailbox",
};

export const now = (): string => formatInstant(Math.floor(Date.now() / 1000) * 1000);

/** Random, since two processes may add within one test, and Joplin keeps the tags of a note whose id comes back. */
export function newId(kind: Kind): string {
  return `added-${kind}-${randomBytes(5).toString("hex")}`;
}

/** Turns what the builders' checks throw into an error about the call. */
export async function naming<T>(call: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof McptestError) throw cause;
    const problem =
      cause instanceof WrongField ? `${cause.message}.` : messageOf(cause).replace(/^"[\w-]+" /, "");
    throw new McptestError("usage", `\`${call}\` ${problem}`, "docs/testing-a-client.md lists the fields.", {
      cause,
    });
  }
}

export function fieldsIn(given: unknown = {}): Fields {
  if (isObject(given)) return given;
  throw new Error(`needs an object with its fields, and was given ${describe(given)}.`);
}

export async function compose(
  kind: Exclude<Kind, "file">,
  id: string,
  given: Fields,
  setting: Setting,
): Promise<Draft> {
  const seed = seedOf(kind, id, given, setting);
  const bytes = await bytesOf(seed.content);
  if (seed.kind === "note") return { placement: await notePlacementOf(seed), bytes };
  if (seed.kind !== "mail") return { placement: { kind: seed.kind, path: seed.path }, bytes };
  const [mailbox = "", name = ""] = seed.path.split(/\/cur\/(?=[^/]*$)/);
  const [key = "", letters = ""] = name.split(":2,");
  const path = pathOfMessage({ mailbox, key, letters, isNew: given.flags === undefined });
  return {
    placement: { kind: "mail", path, modified: given.date === undefined ? undefined : seed.modified },
    bytes,
  };
}

/** The item as a checked seed. */
export function seedOf(kind: Exclude<Kind, "file">, id: string, given: Fields, setting: Setting): Seed {
  const { [PLACES[kind]]: place, ...fields } = given;
  const written = (): Seed => {
    if (kind === "note") {
      const created = fields.created ?? fields.modified ?? now();
      return build.note(id, (place ?? USUAL_NOTEBOOK) as string, { ...fields, created: created as string });
    }
    if (kind === "mail") {
      const date = (fields.date ?? now()) as string;
      return build.mail(id, mailboxOf(place, setting), { ...fields, date, flags: lettersOf(fields.flags) });
    }
    const seed = build[kind](id, fields);
    if (place !== undefined && typeof place !== "string")
      throw new WrongField("collection", place, "a text in quotes");
    return place === undefined || !seed.path ? seed : build.inCollection(place, seed);
  };
  try {
    return checked(written(), `"${id}"`, setting.referenceDate) as Seed;
  } catch (error) {
    if (error instanceof Error)
      error.message = error.message.replace("Write one of about, ", `$&${PLACES[kind]}, `);
    throw error;
  }
}

export function mailboxOf(given: unknown, setting: Setting): string {
  const inboxes = setting.containers("mailbox").filter(({ path }) => /^[^/]+\/INBOX$/.test(path));
  const inbox = (inboxes.find(({ path }) => path === USUAL_INBOX) ?? inboxes[0])?.path ?? USUAL_INBOX;
  if (given === undefined) return inbox;
  const path = check('"mail"', pathSchema, given, "mailbox");
  if (/(^|\/)(cur|new|tmp)(\/|$)/.test(path))
    throw new WrongField("mailbox", path, "no cur, new or tmp in it");
  return path.includes("/") ? path : inbox.replace(/INBOX$/, () => path);
}

export function lettersOf(flags: unknown = ""): string {
  const names = Object.entries(FLAGS);
  const letters = Array.isArray(flags)
    ? flags.map((flag) => names.find(([, name]) => name === flag)?.[0] ?? "?").join("")
    : flags;
  if (typeof letters === "string" && /^[DFPRSTa-z]*$/.test(letters)) return letters;
  const wanted = `a list of ${names.map(([, name]) => name).join(", ")}, or Maildir letters such as "FS"`;
  throw new WrongField("flags", flags, wanted);
}

async function notePlacementOf(seed: SeedOf<"note">): Promise<Placement> {
  const { kind, uid, title, created, modified, todo, trashed, tags, mediaType } = seed;
  const attachments = seed.attachments.map(async ({ uid, name, mediaType, content }) => {
    const bytes = await bytesOf(content);
    return { uid, title: name, mediaType, bytes, sha256: sha256(bytes) };
  });
  const notebook = seed.path.slice(0, -title.length - 1);
  const own = { kind, uid, title, created, modified, todo, trashed, tags, mediaType, notebook };
  return { ...own, attachments: await Promise.all(attachments) };
}

/** @param given The content alone, or fields. */
export function fileFieldsOf(given: unknown): Fields {
  if (given === undefined) return {};
  const isContent = !isObject(given) || ["bytes", "size", "format"].some((key) => key in given);
  if (!isContent) return given;
  if (!isObject(given)) return { content: given };
  const { modified, mediaType, path, ...content } = given;
  return defined({ content, modified, mediaType, path });
}

export async function composeFile(path: unknown, fields: Fields, setting: Setting): Promise<Draft> {
  // Bytes go round the builder, which would turn them into a text and check each character.
  const bytes = bytesIn(fields.content);
  const written = build.file("file", path as string, bytes ? { ...fields, content: "" } : fields);
  const seed = checked(written, '"file"', setting.referenceDate) as SeedOf<"file">;
  if ("size" in seed.content && seed.content.size > LARGEST_FILE)
    throw new WrongField("size", seed.content.size, `at most ${LARGEST_FILE}`);
  const generated = (isObject(fields.content) ? fields.content : {}) as Partial<Generated>;
  const expect: Expect | undefined = bytes ? generated.expect : seed.expect;
  const mediaType = (fields.mediaType ?? generated.mediaType ?? mime.getType(seed.path)) as string | null;
  return {
    placement: {
      kind: "file",
      path: seed.path,
      modified: fields.modified === undefined ? undefined : seed.modified,
    },
    bytes: bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : await bytesOf(seed.content),
    made: expect && { expect, mediaType: mediaType ?? seed.mediaType },
  };
}

export function bytesOf(content: Content): Promise<Buffer> {
  if (content.format !== "recording") return render(content.format, content, bytesOf);
  throw new Error("cannot make a recording. Give it one from `mcptest/generate`.");
}
