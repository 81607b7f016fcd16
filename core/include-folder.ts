import { stat } from "node:fs/promises";
import { McptestError, unlessMissing } from "./errors.js";
import { walk, type TreeEntry } from "./folder-tree.js";

const MOST_ENTRIES = 50_000;
/** What git and file managers leave behind, and the folders that note apps keep for themselves. */
const LITTER =
  /(^|\/)(\.git|\.gitkeep|\.DS_Store|\._[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)$|^notes\/(.*\/)?(\.[^/]*|_resources)$/i;

/** What counts of the user's `include` folder. */
export async function entriesOf(root: string, isOff: (name: string) => boolean): Promise<TreeEntry[]> {
  if (!(await unlessMissing(stat(root)))?.isDirectory())
    throw new McptestError(
      "config",
      `\`include\` names ${root}, which is not a folder.`,
      "Correct the path, or make the folder.",
    );
  const counts = (name: string): boolean => !LITTER.test(name) && !isOff(name);
  const entries = [];
  for await (const entry of walk(root, counts)) {
    if (counts(entry.path)) entries.push(entry);
    if (entries.length > MOST_ENTRIES)
      throw new McptestError(
        "config",
        `${root} holds more than the limit of ${MOST_ENTRIES} files and folders.`,
        "Check that `include` names the right folder.",
      );
  }
  return entries;
}
