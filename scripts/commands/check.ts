import { McptestError, type CheckLayer, type CheckOptions } from "../../index.js";
import type { Command, Options, Outcome } from "../command.js";
import { listChanges } from "../render.js";

interface Flags extends Options {
  readonly layer?: CheckLayer[];
  readonly connector?: string[];
  readonly id?: string[];
  readonly timeout?: string;
  readonly html?: string;
  readonly markdown?: string;
  readonly junit?: string;
  readonly log?: string;
  readonly systemd?: string | true;
  readonly user?: string;
  readonly at?: string;
  readonly onFailure?: string;
}

export const check: Command = {
  name: "check",
  summary: "test the config's MCP servers against the known data, and exit with 2 if a check fails",
  listFlags: {
    "--layer <name>": "smoke (the default), functional, edge, faults or stress; repeatable",
    "--connector <name>": "only this connector; repeatable",
    "--id <pattern>": "only the checks with this id, where * is any text; repeatable",
  },
  flags: {
    "--timeout <seconds>": "the time limit of each check (default: 30)",
    "--reset": "reset the account before the smoke layer, as before the others",
    "--bail": "stop at the first failure",
    "--update": "save each server's tools, resources and prompts as its snapshot",
    "--quote-unproven": "quote a server that has shown no seeded marker, which may be real data",
    "--allow-load": "allow the stress layer and bulk writes on servers outside the sandbox",
    "--html <file>": "also write the results as one web page",
    "--markdown <file>": "also write the causes as Markdown, for a CI summary or a bug report",
    "--junit <file>": "also write the results as JUnit XML",
    "--log <file>": "also append the results to this file",
    "--systemd [folder]": "write a service and a timer for a nightly smoke run, and check nothing",
    "--user <name>": "with --systemd, the user to run as (default: you)",
    "--at <HH:MM>": "with --systemd, the time of day (default: 05:00)",
    "--on-failure <unit>": "with --systemd, a unit to start when the run fails",
  },
  async run({ open, options, terminal, reporter }) {
    const flags: Flags = options;
    const timeout = flags.timeout === undefined ? undefined : Number(flags.timeout);
    const chosen = { ...flags, layers: flags.layer, connectors: flags.connector, ids: flags.id, timeout };
    if (flags.systemd !== undefined) return writeUnits(flags, { ...chosen, reporter });
    const forUnits = { "--user": flags.user, "--at": flags.at, "--on-failure": flags.onFailure };
    const [stray] = Object.entries(forUnits).find(([, value]) => value !== undefined) ?? [];
    if (stray) throw new McptestError("usage", `${stray} needs --systemd.`, "See `mcptest check --help`.");

    const { describe, reportOf, withReportFiles } = await import("../../checks/reports/index.js");
    const extent = flags.verbose ? "checks" : "causes";
    try {
      // A config that cannot be read has to show in the files too.
      const account = await open().catch(async (error: unknown) => {
        await withReportFiles(chosen, () => Promise.reject(error as Error));
        throw error;
      });
      const report = await account.check(chosen);
      return { json: report, lines: describe(report, extent) };
    } catch (error) {
      const partial = reportOf(error);
      if (!flags.json && partial.results.length > 0) terminal.print(describe(partial, extent));
      throw error;
    }
  },
};

async function writeUnits(flags: Flags, chosen: CheckOptions): Promise<Outcome> {
  if (flags.layer?.some((layer) => layer !== "smoke"))
    throw new McptestError("usage", "--systemd is for the smoke layer alone.", "Leave out --layer.");
  if (chosen.update)
    throw new McptestError(
      "usage",
      "A snapshot that is renewed every night shows no change.",
      "Leave out --update.",
    );
  if ([chosen.presets?.[0], chosen.date, chosen.scale].some((one) => one !== undefined))
    throw new McptestError(
      "usage",
      "The nightly run takes no --preset, --date or --scale.",
      "Set them in the config.",
    );
  const { config, user, at, onFailure, systemd } = flags;
  const folder = typeof systemd === "string" ? systemd : ".";
  const report = await (
    await import("../../checks/run/systemd.js")
  ).writeUnits({ ...chosen, config, user, at, onFailure, folder });
  const next = "With both files in /etc/systemd/system, run: systemctl enable --now mcptest-check.timer";
  return { json: report, lines: [...listChanges(report.changes), next] };
}
