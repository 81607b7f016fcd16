import { nameOf } from "../../core/engine/report.js";
import type { TargetStatus } from "../../index.js";
import type { Command } from "../command.js";
import { shorten, table } from "../render.js";

export const status: Command = {
  name: "status",
  summary: "show what runs where",
  async run({ open, options }) {
    const report = await (await open()).status(options);
    const rows = report.targets.map((target) => [
      nameOf(target),
      shorten(target.address ?? "-"),
      target.sandbox ? "sandbox" : "",
      target.provisioned ? "set up" : "not set up",
      activity(target),
    ]);
    return { json: report, lines: [`The account "${report.user}":`, ...table(rows)], essential: true };
  },
};

function activity({ running, pid }: TargetStatus): string {
  if (running === null) return "";
  if (pid !== null) return `running (pid ${pid})`;
  return running ? "running" : "not running";
}
