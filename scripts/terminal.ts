import { isatty } from "node:tty";
import { printable } from "../core/support/printable.js";
import type { Reporter } from "../index.js";

const COLORS = { red: 31, yellow: 33, dim: 2 };

/** Results go to stdout, and all else to stderr. */
export class Terminal {
  readonly reporter: Reporter;

  constructor({ quiet, verbose }: { quiet?: boolean; verbose?: boolean }) {
    this.reporter = {
      progress: (message) => {
        if (!quiet) this.say(message, "dim");
      },
      detail: (message) => {
        if (verbose) this.say(message, "dim");
      },
      warn: (message) => this.say(`Warning: ${message}`, "yellow"),
    };
  }

  get isInteractive(): boolean {
    return isatty(0) && isatty(2);
  }

  print(lines: readonly string[]): void {
    process.stdout.write(lines.map((line) => `${line}\n`).join(""));
  }

  say(message: string, color?: keyof typeof COLORS): void {
    const text = message.split("\n").map(printable).join("\n");
    const colored = color && process.stderr.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
    process.stderr.write(colored ? `\x1b[${COLORS[color]}m${text}\x1b[0m\n` : `${text}\n`);
  }

  /** Ctrl-C, Ctrl-D and anything but yes mean no. */
  async confirm(question: string, signal: AbortSignal): Promise<boolean> {
    const { createInterface } = await import("node:readline");
    const prompt = createInterface({ input: process.stdin, output: process.stderr, signal });
    const answer = await new Promise<string>((resolve) => {
      prompt.once("close", () => resolve("")).question(`${question} [y/N] `, resolve);
    });
    prompt.close();
    return /^y(es)?$/i.test(answer.trim());
  }
}
