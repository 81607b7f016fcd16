import { chmod, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "../../core/support/errors.js";
import { ignoreInGit, makeFolder, writeAtomically } from "../../core/support/files.js";
import type { Change, Plan } from "../../core/engine/plan.js";
import type { Context } from "../../core/engine/provisioner.js";
import { SETTINGS_FILE, type Profile } from "./profile.js";
import { PRELOAD_FILE, UPLOADS_FOLDER, unitName, type JoplinSettings } from "./settings.js";
import { unitFile } from "./unit-file.js";

/** The profile folder with our mark, our settings, the preload and, where it is wanted, the unit file. */
export async function planProfile(
  profile: Profile,
  settings: JoplinSettings,
  context: Context,
): Promise<Plan> {
  const wanted = new Map([
    [SETTINGS_FILE, await wantedSettings(profile, settings.port, context.secret)],
    [PRELOAD_FILE, await readFile(new URL("preload.cjs", import.meta.url), "utf8")],
  ]);
  if (settings.externalCommand) {
    const command = (await settings.externalCommand()) ?? ["joplin"];
    wanted.set(unitName(context.user), await unitFile(profile.path, command));
  }

  const ownership = await profile.ownership();
  const changes: Change[] = [];
  if (ownership !== "ours")
    changes.push({ action: ownership === "absent" ? "create" : "update", item: "profile" });
  const stale: [string, string][] = [];
  for (const [name, text] of wanted) {
    const present = await unlessMissing(readFile(join(profile.path, name), "utf8"));
    if (text === undefined || text === present) continue;
    stale.push([name, text]);
    if (ownership !== "absent")
      changes.push({ action: present === undefined ? "create" : "update", item: name });
  }

  if (profile.hasDamagedDatabase) changes.push({ action: "delete", item: "damaged database.sqlite" });

  const apply = async (): Promise<void> => {
    await profile.mark(0o700);
    await ignoreInGit(profile.path);
    for (const name of profile.hasDamagedDatabase ? ["database.sqlite-journal", "database.sqlite"] : [])
      await rm(join(profile.path, name), { force: true });
    // Joplin writes the token into files that anybody may read.
    if (((await stat(profile.path)).mode & 0o077) !== 0) await chmod(profile.path, 0o700);
    await makeFolder(join(profile.path, UPLOADS_FOLDER));
    for (const [name, text] of stale) {
      await writeAtomically(join(profile.path, name), text, { mode: name === SETTINGS_FILE ? 0o600 : 0o644 });
    }
  };
  return { changes, apply };
}

/** Undefined where the file is right already, however Joplin has arranged it. */
async function wantedSettings(profile: Profile, port: number, token: string): Promise<string | undefined> {
  const present = await profile.settings();
  const ours = {
    "api.token": token,
    "api.port": port,
    "sync.target": 0,
    // Or Joplin's own commands ask a geolocation service.
    trackLocation: false,
    // Or each start deletes the seeded notes that are in the trash.
    "trash.autoDeletionEnabled": false,
  };
  if (Object.entries(ours).every(([key, value]) => present[key] === value)) return undefined;
  return `${JSON.stringify({ ...present, ...ours }, null, "\t")}\n`;
}
