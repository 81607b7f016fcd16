import type { Item } from "./schema.js";

/** The words that people search by for what an item is, where its description may have others. */
export function topicsOf(item: Item): string[] {
  const { id, about, edge, expect } = item;
  const has = (field: string): boolean => Reflect.get(expect, field) !== undefined;
  const topics = {
    edge,
    "scanned OCR": has("ocrText") || has("scannedPages"),
    "recurring repeating series":
      has("recurring") || (expect.type === "event" && (expect.endless || expect.occurrences.length > 1)),
    "daylight saving time DST":
      /\bdst\b|clocks? change|\bsummer\b/i.test(`${id} ${about}`) && expect.type === "event",
    "all-day": expect.type === "event" && expect.allDay,
    attachment: "attachments" in expect && expect.attachments.length > 0,
    "to-do todo": item.kind === "note" && item.todo,
  };
  return Object.entries(topics).flatMap(([words, fits]) => (fits ? words : []));
}

/** Of a task or a to-do. */
export function progressOf(item: Item): { state?: string; due?: string } {
  const { expect } = item;
  if (item.kind === "note" && item.todo)
    return { state: item.todo.completed ? "done" : "open", due: item.todo.due };
  if (expect.type !== "task") return {};
  const states = {
    "NEEDS-ACTION": "open",
    "IN-PROCESS": "open, in process",
    COMPLETED: "done",
    CANCELLED: "cancelled",
  };
  return { state: states[expect.status], due: expect.due };
}

/** What a backend calls it, beside its path. */
export function namesOf(item: Item): { uid?: string; tags?: string[] } {
  const tags = item.kind === "note" ? item.tags.map(({ title }) => title) : [];
  return { uid: "uid" in item ? item.uid : undefined, tags: tags.length > 0 ? tags : undefined };
}
