import { execFile } from "node:child_process";
import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { nearestExisting } from "../../core/support/files.js";
import { execLine, quote } from "../../core/support/systemd.js";
import { joplinEnvironment } from "./settings.js";

/** A systemd unit that runs Joplin on the profile, as its owner and with our preload. */
export async function unitFile(profile: string, command: readonly string[]): Promise<string> {
  // Joplin's launcher looks for `node` on the PATH.
  const searchPath = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  const environment = Object.entries({ ...joplinEnvironment(profile), PATH: searchPath });
  const words = ["/usr/bin/env", ...command, "--profile", profile, "server", "start", "--quiet"];
  return `# Written by mcptest. To change it, use \`systemctl edit\`.
[Unit]
Description=Joplin Data API for a test account
After=network.target

[Service]
User=${await ownerOf(profile)}
${environment.map((variable) => `Environment=${quote(variable.join("="))}`).join("\n")}
ExecStart=${execLine(words)}
# Joplin exits with 0 when its port is taken, which on-failure would miss.
Restart=always
RestartSec=5
UMask=0077
NoNewPrivileges=yes
# Joplin downloads the images that a new note links to.
IPAddressDeny=any
IPAddressAllow=localhost

[Install]
WantedBy=multi-user.target
`;
}

async function ownerOf(profile: string): Promise<string> {
  const existing = await nearestExisting(profile);
  // A new folder is ours, unless we are root: then it goes to the owner of the one above.
  const self = process.getuid?.() ?? 0;
  const uid = String(existing === profile || self === 0 ? (await stat(existing)).uid : self);
  const { stdout } = await promisify(execFile)("id", ["-nu", uid]).catch(() => ({ stdout: uid }));
  return /^[a-z_][\w-]*$/i.test(stdout.trim()) ? stdout.trim() : uid;
}
