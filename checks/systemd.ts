import { readFile, realpath } from "node:fs/promises";
import { userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { CheckOptions } from "../core/check-report.js";
import { McptestError, unlessMissing } from "../core/errors.js";
import { makeFolder, writeAtomically } from "../core/files.js";
import type { Report } from "../core/report.js";
import { Run, type RunOptions } from "../core/run.js";
import { execLine, quote } from "../core/systemd.js";
import { loadConfig } from "../provisioners/config.js";
import { choose } from "./options.js";

export interface UnitOptions
  extends RunOptions, Pick<CheckOptions, "connectors" | "ids" | "bail" | "timeout"> {
  readonly config?: string;
  readonly folder: string;
  readonly user?: string;
  readonly log?: string;
  readonly junit?: string;
}

const NAME = "mcptest-check";
const MARK = "# Written by mcptest. To change it, use `systemctl edit`.";
const TIMER = `${MARK}
[Unit]
Description=Nightly smoke check of the MCP servers

[Timer]
OnCalendar=*-*-* 05:00:00
Persistent=true

[Install]
WantedBy=timers.target
`;

/** Writes a service and a timer for a nightly smoke run. */
export function writeUnits(options: UnitOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    const config = await loadConfig(
      resolve("."),
      options.config ?? (process.env.MCPTEST_CONFIG || undefined),
    );
    choose(config, options);
    const units = { service: await service(config.source, options), timer: TIMER };
    const files = await Promise.all(
      Object.entries(units).map(async ([type, text]) => {
        const path = resolve(options.folder, `${NAME}.${type}`);
        const old = await unlessMissing(readFile(path, "utf8"));
        if (old === undefined || old.startsWith(MARK)) return { path, text, old };
        throw new McptestError(
          "refused",
          `${path} exists, and mcptest did not write it.`,
          "Move it away first.",
        );
      }),
    );
    for (const { path, text, old } of files.filter((file) => file.old !== file.text)) {
      const apply = (): Promise<void> => makeFolder(dirname(path)).then(() => writeAtomically(path, text));
      await run.carryOut("systemd", { changes: [{ action: old ? "update" : "create", item: path }], apply });
    }
  });
}

async function service(
  config: string,
  { user = userInfo().username, log, junit, connectors = [], ids = [], bail, timeout }: UnitOptions,
): Promise<string> {
  if (!/^\w[\w.-]*$/.test(user))
    throw new McptestError("usage", `${JSON.stringify(user)} is not a user's name.`, "Correct --user.");
  const words = [
    ...[process.execPath, await realpath(process.argv[1] ?? ""), "check", "--config", config],
    ...connectors.flatMap((name) => ["--connector", name]),
    ...ids.flatMap((id) => ["--id", id]),
    ...(bail ? ["--bail"] : []),
    ...(junit === undefined ? [] : ["--junit", resolve(junit)]),
    ...(timeout === undefined ? [] : ["--timeout", String(timeout)]),
    ...["--log", resolve(log ?? `/var/log/${NAME}/check.log`)],
  ];
  return `${MARK}
[Unit]
Description=Smoke check of the MCP servers
Wants=network-online.target
After=network-online.target

[Service]
Type=oneshot
User=${user}
Environment=${quote(`PATH=${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`)}
EnvironmentFile=-${join(dirname(config), `${NAME}.env`).replaceAll("%", "%%")}
# mcptest opens the log itself: a file that systemd opens would belong to root.
LogsDirectory=${NAME}
ExecStart=${execLine(words)}
TimeoutStartSec=30min
NoNewPrivileges=yes
`;
}
