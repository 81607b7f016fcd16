import { wildcard } from "../core/support/wildcard.js";

const MOST_NAMED = 5;

export function fits(pattern: string, name: string): boolean {
  return wildcard(pattern).test(name);
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}… (${text.length} characters)` : text;
}

/** A few of the values in quotes, and how many more there are. */
export function some(values: readonly string[]): string {
  const named = values.slice(0, MOST_NAMED).map((value) => JSON.stringify(clip(value, 120)));
  return named.join(", ") + (values.length > MOST_NAMED ? ` and ${values.length - MOST_NAMED} more` : "");
}

export function counted(number: number, thing: string): string {
  return `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Every string and number in a JSON value. */
export function leavesOf(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

/** Joins the folded lines of iCalendar and vCard. */
export function unfold(text: string): string {
  return text.replace(/\r?\n[ \t]/g, "");
}

/** Whether two mails differ at most in their line ends. */
export function haveSameLines(one: Buffer, other: Buffer): boolean {
  const linesOf = (bytes: Buffer): string => bytes.toString("latin1").replaceAll("\r\n", "\n").trimEnd();
  return linesOf(one) === linesOf(other);
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
