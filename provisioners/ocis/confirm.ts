import { mapLimited } from "../../core/support/concurrency.js";
import { Progress } from "../../core/support/progress.js";
import { AT_ONCE, type Entry, type Folder } from "./drive.js";
import { isListedAsSeeded, type Scan } from "./scan.js";

type Request = Pick<Scan, "drive" | "tree" | "doubted" | "reporter"> & {
  readonly known: Map<string, string>;
};

/** About five seconds of a real server's work. */
const FOLDERS_BETWEEN_RECORDS = 50;

/**
 * Lists the folders that a repair has moved, which need not be found one level at a time. It goes from the
 * inside out and records on the way which are right, so that an interrupted run does not list them again.
 */
export async function confirm(
  { drive, tree, known, doubted, reporter }: Request,
  record: () => Promise<void>,
): Promise<Map<string, Folder | undefined>> {
  const paths = [...tree.folders].filter((path) => !known.has(path)).reverse();
  const progress = new Progress(reporter, "oCIS: confirmed folders", paths.length);
  const isRight = (entry: Entry): boolean => {
    if (entry.lock !== undefined) return false;
    if (entry.isFolder) return !entry.labels && known.get(entry.path) === entry.etag;
    const file = tree.files.get(entry.path);
    return file !== undefined && isListedAsSeeded(entry, file);
  };

  const listed = new Map<string, Folder | undefined>();
  for (let start = 0; start < paths.length; start += FOLDERS_BETWEEN_RECORDS) {
    const some = paths.slice(start, start + FOLDERS_BETWEEN_RECORDS);
    await progress.during(
      mapLimited(some, AT_ONCE, async (path) => {
        listed.set(path, await drive.list(path));
        progress.advance();
      }),
    );
    // The scan that follows judges the last ones.
    if (start + some.length === paths.length) break;
    for (const path of some) {
      const folder = listed.get(path);
      const isComplete = folder?.entries.length === tree.childrenOf(path).length;
      if (isComplete && !doubted.has(path) && folder.entries.every(isRight)) known.set(path, folder.etag);
    }
    await record();
  }
  // Last, since the ETags above an upload move once more when the server has finished it.
  return listed.set("", await drive.list(""));
}
