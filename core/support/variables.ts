import { McptestError } from "./errors.js";

/** Replaces each `${VAR}`. `$${` stands for `${`. */
export function expandVariables(text: string, where: string): string {
  return text.replace(/\$\$\{|\$\{(?:(\w+)\})?/g, (match, name?: string) => {
    if (match === "$${") return "${";
    if (name === undefined) {
      throw new McptestError(
        "config",
        `${where}: A \${ is not followed by a variable's name and }.`,
        "Write ${NAME}, with no default and no spaces. For the characters themselves, write $${.",
      );
    }
    const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    // An empty value would quietly turn `${HOME_DIR}/mail` into another path.
    if (value) return value;
    throw new McptestError(
      "config",
      `${where}: The variable ${name} is ${value === undefined ? "not set" : "empty"}.`,
      "Export it. Note that sudo drops most variables.",
    );
  });
}

/** A connection's fields as variables, and those that keep its passwords away from the user's proxy. */
export function variablesOf(connection: object): Record<string, string> {
  const variables = flatten(connection, "MCPTEST");
  const urls = Object.entries(variables).filter(
    ([name, value]) => name.endsWith("_URL") && URL.canParse(value),
  );
  const hosts = noProxyWith(urls.map(([, url]) => new URL(url).hostname.replace(/^\[|\]$/g, "")));
  // Programs differ in which of the two they read.
  return { ...variables, NO_PROXY: hosts, no_proxy: hosts };
}

/** mcptest reaches the backends without a proxy, so a test can too. */
function noProxyWith(backends: readonly string[]): string {
  const { NO_PROXY = "", no_proxy = "" } = process.env;
  const present = `${NO_PROXY},${no_proxy}`.split(/[\s,]+/).filter(Boolean);
  // A star counts only where it stands alone.
  if (NO_PROXY === "*" || no_proxy === "*") return "*";
  return [...new Set([...present, "localhost", "127.0.0.1", "::1", ...backends])].join();
}

/** `radicale.calendarUrl` becomes MCPTEST_RADICALE_CALENDAR_URL. A key may be the name of a user's mail account. */
function flatten(fields: object, prefix: string): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [key, value] of Object.entries(fields) as [
    string,
    string | number | boolean | object | null,
  ][]) {
    const name = `${prefix}_${key.replace(/[A-Z]/g, "_$&").replace(/\W/g, "_").toUpperCase()}`;
    if (value !== null && typeof value === "object") Object.assign(variables, flatten(value, name));
    else variables[name] = String(value ?? "");
  }
  return variables;
}

/** Whether a build service runs us, whose machine is thrown away afterwards. */
export function isCi(): boolean {
  return !/^(|0|false|no|off)$/i.test(process.env.CI ?? "");
}
