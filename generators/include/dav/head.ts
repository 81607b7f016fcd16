// The part of a content line before its colon: a name and its parameters.
const NAME = /^(?:[\w-]+\.)?([\w-]+)(?=[;:])/;
const BY_THE_BOOK = String.raw`(?:"[^"]*"|[^";:,\\]*)(?:,(?:"[^"]*"|[^";:,\\]*))*(?=[;:])`;
const WITH_INNER_QUOTES = String.raw`"(?:\\.|[^\\]){0,2000}?"(?=[;:])`;
/** Outlook leaves the colon of "(UTC+01:00)" bare. */
const BARE = String.raw`(?:\\[;:]|\((?:UTC|GMT)[\d+:-]*\)|[^;:])*`;
const PARAMETER = new RegExp(
  String.raw`;(?:([\w-]+)=((?!\()${BY_THE_BOOK}|${WITH_INNER_QUOTES}|${BARE})|[^;:]*)`,
  "gy",
);
const CARET_ESCAPES: Record<string, string> = { "^'": '"', "^n": "\n", "^^": "^" };

/** In upper case, and without a group such as "item1." */
export function nameOf(text: string): string | undefined {
  return NAME.exec(text)?.[1]?.toUpperCase();
}

/** Cuts a line at its colon, and writes the parameters as the standard does. Undefined if it is no content line. */
export function split(text: string): { head: string; value: string } | undefined {
  const [name] = NAME.exec(text) ?? [];
  if (name === undefined) return undefined;
  const parameters = [...text.slice(name.length).matchAll(PARAMETER)];
  const colon = parameters.reduce((length, [written]) => length + written.length, name.length);
  return { head: name + parameters.map(mended).join(""), value: text.slice(colon + 1) };
}

/** Apps escape in a parameter as they do in a value, or not at all. The standard has quotes and RFC 6868. */
function mended([written, name, value = ""]: RegExpExecArray): string {
  if (name === undefined) return written === ";" ? "" : written;
  const isList =
    name.toUpperCase() !== "CN" && /^("[^"\\]*"|[^":,\\]*)(,("[^"\\]*"|[^":,\\]*))*$/.test(value);
  if (isList) return written;
  const [, quoted] = /^"(.*)"$/s.exec(value) ?? [];
  const text = (quoted ?? value).replace(/\\([;:,"])/g, "$1").replaceAll('"', "^'");
  return `;${name}=${quoted !== undefined || /[;:,]/.test(text) ? `"${text}"` : text}`;
}

function parametersOf(head: string): RegExpExecArray[] {
  return [...`${head.replace(/^[^;]*/, "")}:`.matchAll(PARAMETER)];
}

/** Without its quotes and escapes. */
export function parameterOf(head: string, name: string): string | undefined {
  const [, , value] = parametersOf(head).find((one) => one[1]?.toUpperCase() === name) ?? [];
  return value?.replaceAll('"', "").replace(/\^['n^]/g, (escape) => CARET_ESCAPES[escape] ?? escape);
}

/** @param changes Undefined takes a parameter out. No value may need quotes. */
export function withParameters(head: string, changes: Record<string, string | undefined>): string {
  const kept = parametersOf(head).filter(([, name = ""]) => !(name.toUpperCase() in changes));
  const added = Object.entries(changes).map(([name, value]) => (value ? `;${name}=${value}` : ""));
  return [head.replace(/;.*/s, ""), ...kept.map(([written]) => written), ...added].join("");
}
