import { join } from "node:path";
import type { CheckReport } from "../../dist/index.js";
import { CHECKOUT, type Project, type Result } from "../support/project.js";

export const NOTES_SERVER = join(CHECKOUT, "tests/check/notes-server.mjs");

export const NOTES_OPS = {
  "notes.read": { tool: "read", args: { id: "{item.id}" } },
  "notes.create": { tool: "create", args: { title: "{title}", body: "{body}" } },
  "notes.update": { tool: "update", args: { id: "{item.id}", body: "{body}" } },
  "notes.delete": { tool: "remove", args: { id: "{item.id}" } },
};

export function notesConnector(fault = "", trace = ""): object {
  const env = { FAULT: fault, TRACE: trace, JOPLIN_URL: "{joplin.url}", JOPLIN_TOKEN: "{joplin.token}" };
  return { command: [process.execPath, NOTES_SERVER], env, ops: NOTES_OPS };
}

export interface Checked extends Pick<Result, "code" | "stdout" | "stderr"> {
  readonly report: CheckReport;
  /** The detail of each check with this status, by id. */
  having(status: string): Record<string, string>;
}

export async function check(project: Project, ...args: string[]): Promise<Checked> {
  const { code, stdout, stderr } = await project.run("check", "--json", ...args);
  const report: CheckReport = JSON.parse(stdout);
  const having = (status: string) =>
    Object.fromEntries(
      report.results.filter((one) => one.status === status).map((one) => [one.id, one.detail]),
    );
  return { code, stdout, stderr, report, having };
}
