import { printable } from "../../core/support/printable.js";
import type { Command } from "../command.js";
import { shorten } from "../render.js";

export const sent: Command = {
  name: "sent",
  summary: "show the mail that clients have sent over SMTP since the last reset",
  async run({ open }) {
    const messages = await (await open()).sent();
    const lines = messages.flatMap(({ from, to, subject, file }) => [
      printable(`${from || "<>"} to ${to.join(", ")}: ${subject}`),
      `  ${shorten(file)}`,
    ]);
    const json = { format: 1 as const, messages };
    return { json, lines: lines.length > 0 ? lines : ["No mail was sent."], essential: true };
  },
};
