import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, unlessMissing } from "../../core/support/errors.js";

const SIGNS = {
  "its database has a sync target": "SELECT 1 FROM settings WHERE key = 'sync.target' AND value != '0'",
  "its database lists synchronised items": "SELECT 1 FROM sync_items LIMIT 1",
};

export const UNREADABLE = "its database is damaged or another program's, so there is no telling";

/** Why the profile's database may belong to a profile that has synchronised, if it may. */
export async function signOfSyncInDatabase(profile: string): Promise<string | undefined> {
  const bytes = await unlessMissing(readFile(join(profile, "database.sqlite")));
  if (!bytes?.length) return undefined;
  const { default: loadSqlite } = await import("#vendor/sql");
  // A copy in memory, so that looking can neither lock nor alter the file.
  const database = new (await loadSqlite()).Database(bytes);
  try {
    return Object.entries(SIGNS).find(([, query]) => database.exec(query).length > 0)?.[0];
  } catch (error) {
    // A first start that was cut off leaves a database with no tables yet.
    const isBlank =
      messageOf(error).includes("no such table") && database.exec("SELECT 1 FROM sqlite_master").length === 0;
    return isBlank ? undefined : UNREADABLE;
  } finally {
    database.close();
  }
}
