import { posix } from "node:path";
import { matches, truncated, type Listing } from "../listing.js";
import { messageOf } from "../refusal.js";
import { withinSeconds } from "../time-limit.js";
import type { Call } from "../tool.js";
import { Drive, type Entry } from "./drive.js";

const ADVICE = "Narrow it to a `folder`.";

/** Level by level, so that a cap costs the deepest folders. */
export function searchFiles(query: string, top: string, call: Call): Promise<Listing<Entry>> {
  const { fileSearchSeconds, fileSearchFolders } = call.limits;
  return withinSeconds(fileSearchSeconds, call.signal, async (signal) => {
    const drive = await Drive.open({ ...call, signal });
    const items: Entry[] = [];
    const notices: string[] = [];
    const folders = [top];
    for (const [done, folder] of folders.entries()) {
      const stop = (at: string): Listing<Entry> => ({
        items,
        notices: [...notices, truncated(`${at}, before "${folder}"`, ADVICE)],
      });
      if (done === fileSearchFolders) return stop(`${fileSearchFolders} folders`);
      try {
        for (const entry of await drive.list(folder)) {
          if (matches(query, [posix.basename(entry.path)])) items.push(entry);
          if (entry.type === "directory") folders.push(entry.path);
        }
      } catch (error) {
        if (signal.aborted) return stop(`${fileSearchSeconds} s`);
        if (done === 0) throw error;
        notices.push(`Left out "${folder}". ${messageOf(error)}`);
      }
    }
    return { items, notices };
  });
}
