import { McptestError } from "./errors.js";

/** Replaces each `${VAR}`. `$${` stands for `${`. */
export function expandVariables(text: string, where: string): string {
  return text.replace(/\$\$\{|\$\{(\w+)\}/g, (_, name?: string) => {
    const value = name === undefined ? "${" : process.env[name];
    // An empty value would quietly turn `${HOME_DIR}/mail` into another path.
    if (value) return value;
    throw new McptestError(
      "config",
      `${where}: The variable ${name ?? ""} is ${value === undefined ? "not set" : "empty"}.`,
      "Export it. Note that sudo drops most variables.",
    );
  });
}
