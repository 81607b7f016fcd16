// The short forms that several kinds of item share. What fits none stays, for `input/` to name.
import { isUint8Array } from "node:util/types";
import mime from "mime";
import type { Expect } from "../../core/manifest/expect/index.js";
import type { Label } from "../builders.js";
import { isObject, WrongField } from "../calls.js";
import type { Content } from "../content/index.js";
import type { Attachment, Mailbox } from "../content/mail.js";

/** An address alone, or with a name. */
export type Address = string | (Pick<Mailbox, "address"> & Partial<Mailbox>);

/** What `mcptest/generate` gives. */
export interface Generated {
  readonly bytes: Uint8Array;
  readonly expect?: Expect;
  readonly mediaType?: string;
}

/** A text, bytes, so many bytes that do not compress, a generated document, or the description of one. */
export type FileContent = string | Uint8Array | { readonly size: number } | Generated | Content;

export interface AttachmentFields {
  readonly name: string;
  readonly content: FileContent;
  /** By default the name's extension decides. */
  readonly mediaType?: string;
}

export function labelled<F extends Partial<Label>>(id: string, fields: F): F & Label {
  return { ...fields, about: fields.about ?? `Your own ${id}` };
}

/** A field that is undefined is one that is not given. */
export function defined<T extends object>(fields: T): T {
  // A copy keeps the symbol that a helper such as `csv` has noted its call in.
  const copy = { ...fields };
  for (const key in copy) if (copy[key] === undefined) Reflect.deleteProperty(copy, key);
  return copy;
}

export function mapList<T, R>(list: readonly T[], change: (member: T, index: number) => R): R[] {
  return Array.isArray(list) ? (list as T[]).map(change) : (list as never);
}

export function mailboxOf<A extends Address>(given: A): Exclude<A, string> & Mailbox {
  if (typeof given === "string") return { name: "", address: given } as never;
  return (isObject(given) ? { ...given, name: given.name ?? "" } : given) as never;
}

/** For a short form, which stands for the other fields. */
export function insteadOf(field: string, fields: object, ...others: string[]): string | undefined {
  const value: unknown = Reflect.get(fields, field);
  if (value === undefined) return undefined;
  if (typeof value !== "string") throw new WrongField(field, value, "a text in quotes");
  const other = others.find((name) => Reflect.get(fields, name) !== undefined);
  if (other) throw new WrongField(field, value, `either it or \`${other}\``);
  return value;
}

export function bytesIn(content: unknown): Uint8Array | undefined {
  const bytes = isObject(content) ? content.bytes : content;
  return isUint8Array(bytes) ? bytes : undefined;
}

export function contentOf(given: FileContent): Content {
  const bytes = bytesIn(given);
  if (bytes) return { format: "text", text: Buffer.from(bytes).toString("latin1"), encoding: "latin1" };
  if (typeof given === "string") return { format: "text", text: given };
  return (isObject(given) && "size" in given ? { format: "noise", ...given } : given) as Content;
}

export function attachmentOf(holder: string, given: Attachment | AttachmentFields): Attachment {
  if (!isObject(given) || "sameAs" in given || !("name" in given)) return given as Attachment;
  const { name, content } = given;
  const ownType = isObject(content) ? (content as Partial<Generated>).mediaType : undefined;
  const mediaType = given.mediaType ?? ownType ?? mime.getType(name) ?? "application/octet-stream";
  return { ...given, mediaType, sameAs: `${holder}/${name}`, content: contentOf(content) };
}
