import type { Command } from "../command.js";
import { count, table } from "../render.js";

export const requests: Command = {
  name: "requests",
  summary: "show what clients have sent through the fault proxy since the last reset",
  async run({ open }) {
    const log = await (await open()).requests();
    const rows = log.map(({ backend, method, path, status, bytes, durationMs, fault }) => [
      backend,
      method,
      String(status ?? "-"),
      `${bytes} B`,
      `${Math.round(durationMs)} ms`,
      fault === null ? path : `${path} (fault: ${fault})`.trim(),
    ]);
    const json = { format: 1 as const, requests: log, omitted: log.omitted };
    return {
      json,
      lines: [...table(rows), `${count(log.length + log.omitted, "request")}.`],
      essential: true,
    };
  },
};
