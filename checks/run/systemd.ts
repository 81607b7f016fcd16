import { readFile, realpath } from "node:fs/promises";
import { userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { CheckOptions, ReportFiles } from "../../core/operations/check-report.js";
import { resolvePath } from "../../core/support/paths.js";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { makeFolder, writeAtomically } from "../../core/support/files.js";
import type { Report } from "../../core/engine/report.js";
import { Run, type RunOptions } from "../../core/engine/run.js";
import { execLine, quote } from "../../core/support/systemd.js";
import { loadConfig } from "../../project/config/config.js";
import type { Config } from "../../project/config/types.js";
import { accessProblems, type Need } from "./access.js";
import type { Profile } from "../mapping/profile.js";
import { snapshotOf } from "../layers/contract/snapshot.js";
import { requireTargets } from "./guards.js";
import { choose } from "./options.js";
import { needsClient } from "../mapping/setting.js";

export interface UnitOptions
  extends RunOptions, ReportFiles, Pick<CheckOptions, "connectors" | "ids" | "only" | "bail" | "timeout"> {
  readonly config?: string;
  readonly folder: string;
  readonly user?: string;
  /** The time of day, as HH:MM. */
  readonly at?: string;
  /** A unit to start when the run fails. */
  readonly onFailure?: string;
}

const NAME = "mcptest-check";
const MARK = "# Written by mcptest. To change it, use `systemctl edit`.";
const PATH_WORD = /^(\.\.?|~)?\/[^{]*$/;
const UNIT_NAME = /^[\w:.\\-]+(@([\w:.\\-]|%[nNpiH])*)?\.(service|target)$/;

/** Writes a service and a timer for a nightly smoke run. */
export function writeUnits(options: UnitOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    const config = await loadConfig(
      resolve("."),
      options.config ?? (process.env.MCPTEST_CONFIG || undefined),
    );
    const { profiles } = choose(config, options);
    requireTargets(
      profiles.flatMap(({ backends }) => backends.map((name) => ({ name, label: name }))),
      options,
    );
    const { user = process.env.SUDO_USER || userInfo().username } = options;
    const script = await realpath(process.argv[1] ?? "");
    const units = { service: service(config.source, script, user, options), timer: timer(options) };
    for (const problem of await accessProblems(user, needsOf(config, profiles, script, options)))
      run.reporter.warn(problem);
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

/** What the reset and the check open. The admin's password and the servers' own files are for `recreate` alone. */
function needsOf(
  config: Config,
  profiles: readonly Profile[],
  script: string,
  { log, junit, html, markdown }: UnitOptions,
): Need[] {
  const { source, credentials, custom, serverConfig } = config;
  const clientFile = profiles.some((one) => needsClient(one.config)) ? serverConfig?.file : undefined;
  const { include, seeds } = custom.config;
  const read = [script, source, credentials, include, seeds, clientFile];
  const written = [config.state, config.output, config.mail?.root, log, junit, html, markdown];
  const needs = (verb: Need["verb"], paths: unknown[]): Need[] =>
    paths.filter((path) => typeof path === "string").map((path) => ({ verb, path: resolve(path) }));
  const ofConnectors = profiles
    .flatMap((one) => [
      ...[one.config.command ?? []].flat().filter((word) => PATH_WORD.test(word)),
      snapshotOf(one),
    ])
    .map((path) => resolvePath(dirname(source), path));
  return [
    ...needs("run", [process.execPath]),
    ...needs("read", [...read, ...ofConnectors]),
    ...needs("write", written),
  ];
}

function timer({ at = "05:00" }: UnitOptions): string {
  if (!/^([01]?\d|2[0-3]):[0-5]\d$/.test(at))
    throw new McptestError(
      "usage",
      `${JSON.stringify(at)} is not a time of day.`,
      "Give --at one such as 03:30.",
    );
  return `${MARK}
[Unit]
Description=Nightly smoke check of the MCP servers

[Timer]
OnCalendar=*-*-* ${at.padStart(5, "0")}:00
Persistent=true

[Install]
WantedBy=timers.target
`;
}

function service(config: string, script: string, user: string, options: UnitOptions): string {
  const { onFailure, log, junit, html, markdown, connectors = [], ids = [], only, bail, timeout } = options;
  if (onFailure !== undefined && !UNIT_NAME.test(onFailure))
    throw new McptestError(
      "usage",
      `${JSON.stringify(onFailure)} is not the name of a service or a target.`,
      "Give --on-failure one such as notify@%n.service.",
    );
  if (!/^\w[\w.-]*$/.test(user))
    throw new McptestError("usage", `${JSON.stringify(user)} is not a user's name.`, "Correct --user.");
  const words = [
    // Not a reset of its own before it: a test could come in between, and its error would miss the log.
    ...[process.execPath, script, "check", "--reset", "--config", config],
    ...(only ? ["--only", only.join()] : []),
    ...connectors.flatMap((name) => ["--connector", name]),
    ...ids.flatMap((id) => ["--id", id]),
    ...(bail ? ["--bail"] : []),
    ...Object.entries({ junit, html, markdown }).flatMap(([flag, file]) =>
      file === undefined ? [] : [`--${flag}`, resolve(file)],
    ),
    ...(timeout === undefined ? [] : ["--timeout", String(timeout)]),
    ...["--log", resolve(log ?? `/var/log/${NAME}/check.log`)],
  ];
  return `${MARK}
[Unit]
Description=Smoke check of the MCP servers
Wants=network-online.target
After=network-online.target
${onFailure === undefined ? "" : `OnFailure=${onFailure}\n`}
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
