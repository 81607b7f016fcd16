// ical.js throws on vCard 2.1 and on much else that Radicale stores, and it mends what has to be seen here.

export interface ContentLine {
  /** In upper case, without a vCard's group. */
  readonly name: string;
  readonly group: string;
  /** Each as written, such as `TYPE=HOME,WORK` or the bare `CELL`. */
  readonly parameters: readonly string[];
  readonly value: string;
  /** The components around it, outermost first. */
  readonly within: readonly Component[];
}

export interface Component {
  readonly name: string;
}

const LINE = /^(?:([\w-]+)\.)?([^;:]*)((?:"[^"]*"|[^":]+)*):?(.*)$/s;
const PARAMETER = /(?:"[^"]*"|[^";])+/g;

export function isQuotedPrintable(head: string): boolean {
  return /^[^:]*QUOTED-PRINTABLE/i.test(head);
}

function unfold(text: string): string[] {
  const lines: string[] = [];
  for (const line of text.split(/\r\n|\r|\n/)) {
    const last = lines.length - 1;
    const previous = lines[last];
    if (previous === undefined) lines.push(line);
    else if (/^[ \t]/.test(line)) lines[last] = previous + line.slice(1);
    else if (previous.endsWith("=") && isQuotedPrintable(previous))
      lines[last] = previous.slice(0, -1) + line;
    else lines.push(line);
  }
  return lines.filter((line) => line.trim() !== "");
}

/** The lines of an iCalendar or vCard text, however faulty. BEGIN lines lie within what they begin. */
export function contentLines(text: string): ContentLine[] {
  let within: readonly Component[] = [];
  return unfold(text).flatMap((line) => {
    const [, group = "", written = "", parameters = "", value = ""] = LINE.exec(line) ?? [];
    const name = written.toUpperCase();
    if (name === "BEGIN") within = [...within, { name: value.trim().toUpperCase() }];
    if (name !== "END")
      return [{ name, group, parameters: parameters.match(PARAMETER) ?? [], value, within }];
    within = within.slice(0, -1);
    return [];
  });
}

export function isInZone({ within }: ContentLine): boolean {
  return within[1]?.name === "VTIMEZONE";
}

export function textValue(value: string): string {
  return value.replace(/\\([\\,;nN])/g, (_, character: string) => (/n/i.test(character) ? "\n" : character));
}
