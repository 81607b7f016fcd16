// From the command line to the keys that say how to reach a server, with no secret left in them.
import { statSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import type { MapOptions } from "../../core/operations/map-report.js";
import { McptestError } from "../../core/support/errors.js";
import { namesCredential } from "../../core/support/secrets.js";
import { literal } from "../../core/support/wildcard.js";
import type { Access } from "../client/endpoint.js";
import type { Values } from "../mapping/placeholders.js";
import type { Setting } from "../mapping/setting.js";

/** A value that is nothing but placeholders and variables, or a switch, is no secret. */
const HARMLESS = /^((Bearer|Basic) )?((\$?\{[\w.]+\})+|true|false|yes|no|on|off|none|\d?)$/i;

/** With the values of the connection as placeholders, so that the draft outlasts new ports and passwords. */
export function accessOf(
  { command = [], url, env = [], headers = [] }: MapOptions,
  setting: Setting,
): Access {
  const general = (text: string): string => withPlaceholders(text, setting.values);
  const pairs = (
    flag: string,
    given: readonly string[],
    shape: RegExp,
    example: string,
  ): Record<string, string> =>
    Object.fromEntries(
      given.map((pair) => {
        const [, key, value = ""] = shape.exec(pair) ?? [];
        // What was given may be a secret, so it is not repeated.
        if (!key) throw usage(`A value of ${flag} has the wrong form.`, `Write it as in ${flag} ${example}.`);
        return [key, general(value)];
      }),
    );
  if ((url === undefined) === (command.length === 0))
    throw usage(
      "map needs either a command or --url.",
      "Run `mcptest map -- COMMAND…` or `mcptest map --url URL`.",
    );
  if (url === undefined) {
    if (headers.length > 0) throw usage("--header needs --url.", "A command takes --env.");
    const variables = pairs("--env", env, /^([A-Za-z_]\w*)=(.*)$/s, "'CALDAV_URL={radicale.url}'");
    const words = command.map((word, index) => fromConfig(general(word), index === 0, setting.folder));
    return { command: words, ...(env.length > 0 && { env: variables }) };
  }
  if (env.length > 0) throw usage("--env needs a command.", "A server at --url takes --header.");
  const fields = pairs("--header", headers, /^([\w-]+):\s*(.+)$/, "'Authorization: Bearer {client.token}'");
  return { url: general(url), ...(headers.length > 0 && { headers: fields }) };
}

function usage(message: string, hint: string): McptestError {
  return new McptestError("usage", message, hint);
}

function withPlaceholders(text: string, values: Values): string {
  const whole = Object.keys(values).find(
    (name) => /^(imap\.)?user$|\.(port|tlsPort)$/.test(name) && String(values[name]) === text,
  );
  if (whole) return `{${whole}}`;
  const names = new Map(
    Object.entries(values).flatMap(([name, value]) =>
      typeof value === "string" &&
      value !== "" &&
      /(url|path|password|token|root|file)$|^serverConfig$/i.test(name)
        ? [[value, name] as const]
        : [],
    ),
  );
  if (names.size === 0) return text;
  // The port 2000 is not the start of 20001.
  const known = [...names.keys()]
    .sort((a, b) => b.length - a.length)
    .map((value) => literal(value) + (/:\d+$/.test(value) ? String.raw`(?!\d)` : ""));
  return text.replace(new RegExp(known.join("|"), "g"), (value) => `{${names.get(value) ?? ""}}`);
}

/** The server starts in an empty folder, and the config's paths are relative to the config. */
function fromConfig(word: string, isProgram: boolean, folder: string): string {
  if (isAbsolute(word) || /^[~{$-]/.test(word)) return word;
  const looksLikePath = isProgram ? word.includes("/") : /[./]/.test(word) && exists(word);
  if (!looksLikePath) return word;
  const path = relative(folder, resolve(word));
  return path.startsWith("../") ? path : `./${path}`;
}

function exists(path: string): boolean {
  try {
    return Boolean(statSync(path));
  } catch {
    return false;
  }
}

/** Each secret that is not the account's becomes a `${VARIABLE}`. Gives those, by name. */
export function withoutSecrets(access: Access): { access: Access; variables: Map<string, string> } {
  const variables = new Map<string, string>();
  const hide = (label: string, value: string): string => {
    if (HARMLESS.test(value)) return value;
    const [, scheme = "", secret = ""] = /^((?:Bearer|Basic) )?(.*)$/is.exec(value) ?? [];
    let name = label.replace(/^\W+/, "").replace(/\W/g, "_").toUpperCase();
    while ((variables.get(name) ?? secret) !== secret) name += "_2";
    variables.set(name, secret);
    return `${scheme}\${${name}}`;
  };
  const inText = (text: string): string =>
    text
      .replace(
        /(:\/\/[^/:@]*:)([^/]+)@/,
        (_, before: string, secret: string) => `${before}${hide("URL_PASSWORD", secret)}@`,
      )
      .replace(/([?&])([^?&=]+)=([^&#]+)/g, (all, sign: string, key: string, value: string) =>
        isSecret(key) ? `${sign}${key}=${hide(key, value)}` : all,
      );
  const inPair = (key: string, value: string): string => (isSecret(key) ? hide(key, value) : inText(value));
  const inSection = (section: Access["env"] = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(section).map(([key, value]) => [key, inPair(key, String(value))]));
  const inWord = (word: string, index: number, words: readonly string[]): string => {
    const [, key, sign = "", value = ""] = /^([\w-]+)(=|: )(.*)$/s.exec(word) ?? [];
    if (key && isSecret(key)) return key + sign + hide(key, value);
    const flag = words[index - 1] ?? "";
    return /^--[\w-]+$/.test(flag) && !word.startsWith("-") ? inPair(flag, word) : inText(word);
  };
  const { command, env, url, headers } = access;
  const hidden = {
    ...(command && { command: [command].flat().map(inWord) }),
    ...(env && { env: inSection(env) }),
    ...(url && { url: inText(url) }),
    ...(headers && { headers: inSection(headers) }),
  };
  return { access: { ...access, ...hidden }, variables };
}

function isSecret(name: string): boolean {
  return namesCredential(name) || /(^|[_-])(pass|pwd?)$/i.test(name);
}
