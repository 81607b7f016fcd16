import { posix } from "node:path";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item, Kind } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";

/** The first half of an operation's name, with the kind of item behind it and the backend that holds it. */
export const SUBJECTS = {
  events: { kind: "event", backend: "radicale" },
  tasks: { kind: "task", backend: "radicale" },
  contacts: { kind: "contact", backend: "radicale" },
  files: { kind: "file", backend: "ocis" },
  notes: { kind: "note", backend: "joplin" },
  mail: { kind: "mail", backend: "mail" },
} as const satisfies Record<string, { kind: Kind; backend: string }>;

export type Subject = keyof typeof SUBJECTS;
export type Verb = "list" | "search" | "read" | "create" | "update" | "delete" | "send" | "flag" | "move";

export const READ_VERBS = ["read", "list", "search"] as const;

/** Not every subject has every verb. One that it lacks is never mapped. */
export function operationOf(subject: Subject, verb: Verb): Operation {
  return `${subject}.${verb}` as Operation;
}

export function subjectOf({ kind }: Item): Subject {
  return kind === "mail" ? kind : `${kind}s`;
}

export function itemsOf(manifest: Manifest, subject: Subject): Item[] {
  return manifest.ofKind(SUBJECTS[subject].kind);
}

/** Whether the edge layer has the item, rather than the functional one. */
export function isEdge(item: Item): boolean {
  return item.edge === true;
}

/** What a listing shows of an item. */
export function titleOf(item: Item): string {
  const { expect } = item;
  if (item.kind === "file") return posix.basename(item.path);
  if (item.kind === "note") return item.title;
  if (expect.type === "mail") return expect.subject;
  if (expect.type === "contact") return expect.fullName || (expect.organization ?? "");
  return "summary" in expect ? expect.summary : "";
}

/** What tells an item from another with its title. */
export function idsOf(item: Item): string[] {
  if (item.kind === "file") return item.path.includes("/") ? [item.path] : [];
  if (item.kind !== "mail") return [...new Set([item.uid, encodeURIComponent(item.uid)])];
  const messageId = item.expect.type === "mail" ? item.expect.messageId?.replace(/^<|>$/g, "") : undefined;
  return [maildirKeyOf(item.path), messageId ?? ""];
}

/** An id such as "cancelled-occurrence" is no word of the server's about the item. */
export function withoutIds(text: string, item: Item): string {
  const isDav = item.kind === "event" || item.kind === "task" || item.kind === "contact";
  return [...idsOf(item), isDav ? posix.basename(item.path) : ""].reduce(
    (rest, id) => (id === "" ? rest : rest.replaceAll(id, "…")),
    text,
  );
}

export function maildirKeyOf(path: string): string {
  return posix.basename(path).replace(/:.*/s, "");
}

/** The path of the folder, mailbox, notebook or collection that the item is in. */
export function placeOf(item: Item): string {
  if (item.kind === "note") return item.path.slice(0, -item.title.length - 1);
  return folderOf(item.kind === "mail" ? folderOf(item.path) : item.path);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}
