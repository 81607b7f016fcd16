// `destroy` empties an adopted profile, so a path that names a home or documents folder by mistake must not pass.
import { readdir } from "node:fs/promises";
import { McptestError } from "../../core/support/errors.js";
import { isHousekeeping } from "../../core/engine/mark.js";
import type { Profile } from "./profile.js";

/** What Joplin's terminal and desktop apps, and mcptest, put at the top of a profile. */
const IN_A_PROFILE = [
  /^database\.sqlite(-journal|-wal|-shm)?$/,
  /^(settings|keymap|profiles|window-state)[\w.-]*\.(json|bak)$/,
  /^(log(-[\w-]+)?|clipper-pid|flags|ipc_secret_key)\.txt$/,
  /^(resources|edited_resources|tmp|cache|lock|plugins|plugin-data|templates|user(chrome|style)\.css)$/,
  /^(mcptest-.+|joplin-cli-.+\.service)$/,
];

export async function refuseOtherFiles({ path }: Profile): Promise<void> {
  const stray = (await readdir(path)).find(
    (name) => !isHousekeeping(name) && !IN_A_PROFILE.some((known) => known.test(name)),
  );
  if (stray === undefined) return;
  throw new McptestError(
    "refused",
    `${path} is more than a Joplin profile: "${stray}" is no part of one.`,
    "Check `joplin.profile`. If it is right, move all else out of the folder.",
  );
}

export async function refuseUnlessProfile(profile: Profile): Promise<void> {
  await refuseOtherFiles(profile);
  // Other programs have a settings.json or a resources folder too.
  const settings = await profile.settings();
  if (["api.token", "api.port", "sync.target"].some((key) => key in settings)) return;
  if ((await readdir(profile.path)).includes("database.sqlite")) return;
  throw new McptestError(
    "refused",
    `${profile.path} is not a Joplin profile: it has neither Joplin's database nor its settings.`,
    "Set `joplin.profile` to the test user's profile, or to a new folder.",
  );
}
