// The line format of iCalendar and vCard. Editing lines keeps whatever another client has put in an item.

/** Whole lines by the name of their property. An empty list removes the property, and undefined leaves it. */
export type Changes = Record<string, string[] | undefined>;

export interface Property {
  /** The "item1" of item1.TEL. */
  readonly group: string;
  readonly name: string;
  readonly parameters: string;
  /** Still escaped. */
  readonly value: string;
}

const LINE = /^(?:([\w-]+)\.)?([\w-]+)((?:"[^"]*"|[^:"])*):(.*)$/s;
/** A line has 75 bytes: room for a blank and 74 characters of ASCII, or 18 of any kind. */
const FOLD = /[ -~]{1,74}(?![^ -~])|.{1,18}/gsu;

export function linesOf(data: string): string[] {
  return data
    .replace(/\r?\n[ \t]/g, "")
    .split(/\r?\n/)
    .filter(Boolean);
}

export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${line.match(FOLD)?.join("\r\n ")}\r\n`).join("");
}

export function propertyOf(line: string): Property {
  const [, group = "", name = "", parameters = "", value = ""] = LINE.exec(line) ?? [];
  return { group: group.toLowerCase(), name: name.toUpperCase(), parameters, value };
}

export function escapeText(text: string): string {
  return text.replace(/[\\;,]/g, "\\$&").replace(/\r\n?|\n/g, "\\n");
}

export function unescapeText(value: string): string {
  return value.replace(/\\(.)/g, (_, sign: string) => (sign.toLowerCase() === "n" ? "\n" : sign));
}

/** The parts of a value such as N or ADR. */
export function partsOf(value: string): string[] {
  return [...`${value};`.matchAll(/((?:\\.|[^\\;])*);/g)].map(([, part = ""]) => part);
}

export function textLines(name: string, text: string | undefined): string[] | undefined {
  if (text === undefined) return undefined;
  return text === "" ? [] : [`${name}:${escapeText(text)}`];
}

export function linesIn(changes: Changes): string[] {
  return Object.values(changes).flatMap((lines) => lines ?? []);
}

/** Changes the main component, and so neither its alarms nor a moved occurrence. */
export function edit(data: string, component: string, changesFor: (old: Property[]) => Changes): string {
  const lines = linesOf(data);
  const properties = lines.map(propertyOf);
  const open: number[][] = [];
  const candidates: number[][] = [];
  for (const [index, { name, value }] of properties.entries()) {
    if (name === "BEGIN") open.push([]);
    open.at(-1)?.push(index);
    const closed = name === "END" && open.pop();
    if (closed && value.toUpperCase() === component) candidates.push(closed);
  }
  const isMain = (indices: number[]): boolean =>
    indices.every((index) => properties[index]?.name !== "RECURRENCE-ID");
  const own = new Set(candidates.find(isMain) ?? candidates[0]);
  const changes = changesFor(properties.filter((_, index) => own.has(index)));
  const [begin] = own;
  return joinLines(
    lines.flatMap((line, index) => {
      if (index === begin) return [line, ...linesIn(changes)];
      return own.has(index) && changes[propertyOf(line).name] ? [] : [line];
    }),
  );
}
