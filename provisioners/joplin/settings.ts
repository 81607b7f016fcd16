import { join } from "node:path";
import { commandLine } from "../../core/support/shell.js";

/** Beside the 41184 of a real Joplin. */
export const DEFAULT_PORT = 41186;
/** Our file in the profile that keeps search current. Node loads it before Joplin. */
export const PRELOAD_FILE = "mcptest-preload.cjs";
/** Joplin keeps a copy of every upload in its temporary folder, so it gets one inside the profile. */
export const UPLOADS_FOLDER = "mcptest-tmp";

export interface JoplinSettings {
  readonly profile: string;
  readonly port: number;
  /** Whether the user has named a Joplin of their own. Only that may open an adopted profile. */
  readonly ownProgram: boolean;
  /** Whether the process on the profile is one that we started, and so may stop. */
  startedByUs(): Promise<boolean>;
  /** Set where systemd or the user starts Joplin. Gives its command, or undefined before it is installed. */
  readonly externalCommand?: () => Promise<readonly string[] | undefined>;
}

export const unitName = (user: string): string => `joplin-cli-${user}.service`;
export const joplinUrl = (port: number): string => `http://127.0.0.1:${port}`;

/** They keep a numbered copy of any other unit of this name, and restart a Joplin that the old unit runs. */
export function unitCommands(profile: string, user: string): string {
  const unit = unitName(user);
  return [
    ["install", "--compare", "--backup=numbered", "-m", "644", join(profile, unit), "/etc/systemd/system/"],
    ["systemctl", "daemon-reload"],
    ["systemctl", "enable", unit],
    ["systemctl", "restart", unit],
  ]
    .map((words) => commandLine(["sudo", ...words]))
    .join(" && ");
}

/** What a Joplin on this profile has to be started with. */
export function joplinEnvironment(profile: string): Record<"NODE_OPTIONS" | "TMPDIR", string> {
  const preload = join(profile, PRELOAD_FILE).replace(/["\\]/g, "\\$&");
  return { NODE_OPTIONS: `--require "${preload}"`, TMPDIR: join(profile, UPLOADS_FOLDER) };
}
