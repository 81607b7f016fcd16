import { commandLine } from "../../core/support/shell.js";
import { McptestError, variablesOf } from "../../index.js";
import type { Command } from "../command.js";

export const env: Command = {
  name: "env",
  summary: "print how to connect, passwords included, as shell exports",
  flags: { "--dotenv": "print it as a .env file" },
  async run({ open, options }) {
    if (options.dotenv && options.json) {
      throw new McptestError("usage", "--dotenv and --json cannot go together.", "Choose one.");
    }
    const { connection } = await open();
    const lines = Object.entries(variablesOf(connection)).map(([name, value]) =>
      options.dotenv ? `${name}=${dotenvValue(name, value)}` : `export ${name}=${commandLine([value])}`,
    );
    return { json: connection, lines, essential: true };
  },
};

/** Readers of .env files agree on little: single quotes are literal, and double quotes are if nothing needs escaping. */
function dotenvValue(name: string, value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value;
  if (!/['\r]|\\$/.test(value)) return `'${value}'`;
  if (!/["\\$`\r]/.test(value)) return `"${value}"`;
  throw new McptestError(
    "usage",
    `${name} mixes quotes and escapes that no .env file can hold safely.`,
    "Use --json or the shell exports.",
  );
}
