// What an adoption saves of a drive.
import { McptestError } from "../../core/support/errors.js";
import type { LiveItem } from "../../core/engine/provisioner.js";
import { commandLine } from "../../core/support/shell.js";
import type { Drive, Entry } from "./drive.js";

const NAMED_AT_MOST = 5;

/** Each file, with its old versions in a folder of its name. */
export async function* readEntries(drive: Drive, entries: readonly Entry[]): AsyncIterable<LiveItem> {
  for (const entry of entries) {
    const { path, isFolder, modified, labels } = entry;
    if (isFolder) {
      yield { path, properties: labels };
      yield* readEntries(drive, (await drive.list(path))?.entries ?? []);
      continue;
    }
    yield { path, content: await drive.download(path), properties: { ...timeOf(modified), ...labels } };
    for (const version of await drive.listVersions(entry)) {
      yield {
        area: "versions",
        // The server names a version `FILE-ID.REV.TIME`.
        path: `${path}/${version.name.replace(/^.*\.REV\./, "")}`,
        content: await drive.downloadVersion(entry, version),
        properties: timeOf(version.modified),
      };
    }
  }
}

function timeOf(modified: number): { modified: string } {
  return { modified: new Date(modified).toISOString() };
}

/** oCIS serves no content from the trash, and restoring an item would bring its shares and links back to life. */
export async function refuseTrash(drive: Drive, user: string): Promise<void> {
  const paths = (await drive.listTrash()).sort();
  if (paths.length === 0) return;
  const named = paths.slice(0, NAMED_AT_MOST).map((path) => JSON.stringify(path));
  const more = paths.length > named.length ? ` and ${paths.length - named.length} more` : "";
  const empty = commandLine(["curl", "-u", user, "-X", "DELETE", drive.http.urlOf(drive.trashPath)]);
  throw new McptestError(
    "refused",
    `The trash of "${user}" in ${drive.http.service.name} holds ${named.join(", ")}${more}. ` +
      "An adoption would empty it, and the server gives no way to copy it.",
    `Log in as "${user}", restore what you want to have in the copy, and empty the trash, ` +
      `in the web interface or with: ${empty}`,
  );
}
