import { isRecord } from "../../core/support/json.js";
import { expandVariables } from "../../core/support/variables.js";
import { Unchecked } from "../verdict.js";
import { leavesOf } from "../text.js";

/** By dotted name, such as `radicale.url`. */
export type Values = Readonly<Record<string, string | number | boolean | null | undefined>>;

/** Only the name of a mail account may have a hyphen. */
const NAME = String.raw`(?:imap\.users\.[^{}]+|[A-Za-z][\w.]*)`;
/** One pass for all of them, so that nothing that was filled in is read again. */
const TOKEN = new RegExp(String.raw`\$\$\{|\$\{(?:\w+\})?|\{(\{${NAME}\})\}|\{(${NAME})\}`, "g");
const WHOLE = new RegExp(String.raw`^\{(${NAME})\}$`);

export function placeholdersIn(template: unknown): string[] {
  return leavesOf(template).flatMap((text) => [...text.matchAll(TOKEN)].flatMap(([, , name]) => name ?? []));
}

export function fillText(template: string, values: Values): string {
  return template.replace(TOKEN, (token, escaped?: string, name?: string) => {
    if (escaped !== undefined) return escaped;
    if (name === undefined) return expandVariables(token, "connectors");
    if (values[name] === undefined)
      throw new Unchecked(`This check has no value for {${name}}.`).because(
        `Some checks have no value for {${name}}: as an argument's whole value, it is then left out.`,
      );
    return String(values[name] ?? "");
  });
}

/** A placeholder that is a whole value keeps its type, and with no value its key is left out. */
export function fillFields(template: Record<string, unknown>, values: Values): Record<string, unknown> {
  const entries = Object.entries(template).map(([key, inner]) => [key, fill(inner, values)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function fill(template: unknown, values: Values): unknown {
  if (isRecord(template)) return fillFields(template, values);
  if (Array.isArray(template)) {
    // An empty list would tell the server to remove what the item has.
    const names = placeholdersIn(template);
    const isVoid = names.length > 0 && names.every((name) => values[name] === undefined);
    return isVoid
      ? undefined
      : template.map((inner) => fill(inner, values)).filter((one) => one !== undefined);
  }
  if (typeof template !== "string") return template;
  const name = WHOLE.exec(template)?.[1];
  return name === undefined ? fillText(template, values) : values[name];
}

export function flatten(fields: object, prefix = ""): Values {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]: [string, unknown]) =>
      isRecord(value)
        ? Object.entries(flatten(value, `${prefix}${key}.`))
        : [[`${prefix}${key}`, value as Values[string]]],
    ),
  );
}

/** Adds `joplin.host` and `joplin.port` for `joplin.url`, and so on, since some servers take no URL. */
export function withHostsAndPorts(values: Values): Values {
  const parts = Object.entries(values).flatMap(([name, value]): [string, string | number][] => {
    if (!name.endsWith(".url")) return [];
    const [backend, { hostname, port, protocol }] = [name.replace(/\.url$/, ""), new URL(String(value))];
    return [
      [`${backend}.host`, hostname],
      [`${backend}.port`, Number(port) || (protocol === "https:" ? 443 : 80)],
    ];
  });
  return { ...values, ...Object.fromEntries(parts) };
}
