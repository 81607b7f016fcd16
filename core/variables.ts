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
