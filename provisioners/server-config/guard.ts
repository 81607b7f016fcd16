import { McptestError, systemCode } from "../../core/support/errors.js";
import type { Context } from "../../core/engine/provisioner.js";
import { AliasFile } from "./alias-file.js";
import { ConfigFile } from "./config-file.js";
import { refuseEntriesToNeighbours, refuseNeighboursPlaces } from "./neighbours.js";
import type { ServerConfigSettings } from "./settings.js";

/** What these files say of real users holds for every run, also for one that leaves the files alone. */
export async function guard(
  settings: ServerConfigSettings,
  context: Context,
  provisioning: boolean,
): Promise<void> {
  // A reset acts only on accounts that a recreate has checked, so it also works for a user who may not read them.
  const read = provisioning ? <T>(reading: Promise<T>): Promise<T> => reading : unlessForbidden;
  const { aliasFile, client, own } = settings;
  if (aliasFile !== undefined) await read(new AliasFile(aliasFile, client, context).refuseOtherUser());
  const entries = own ? undefined : await read(new ConfigFile(settings, context).entries());
  if (!entries) return;
  entries.refuseOtherAlias();
  await refuseNeighboursPlaces(entries, settings, context);
  const { user, recreating, adopting } = context;
  if (recreating && !adopting && entries.foreign.length > 0) {
    throw new McptestError(
      "refused",
      `The user "${user}" in ${settings.file} exists, and is not marked as mcptest's.`,
      `Choose another \`user\`, or take it over with \`mcptest recreate --adopt ${user}\`.`,
    );
  }
  if (!provisioning) refuseEntriesToNeighbours(entries, settings);
}

export async function unlessForbidden<T>(reading: Promise<T> | undefined): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (systemCode(error) === "EACCES") return undefined;
    throw error;
  }
}
