import { join } from "node:path";
import { McptestError } from "../../../core/support/errors.js";
import { makeFolder } from "../../../core/support/files.js";
import { holdLock } from "../../../core/support/lock.js";
import { silentReporter } from "../../../core/support/reporter.js";

/** Keeps a second stand-in out of the folder, where it would corrupt the journal. Returns the release. */
export async function claimFolder(folder: string): Promise<() => Promise<void>> {
  await makeFolder(folder, 0o700);
  const path = join(folder, "stand-in.lock");
  const busy = new McptestError(
    "locked",
    `Another oCIS stand-in is using ${folder}.`,
    `Stop it first. If it is gone already, delete ${path}.`,
  );
  // The lock reports progress when it starts to wait, and a server that runs is not worth waiting for.
  const giveUp = new AbortController();
  const task = { signal: giveUp.signal, reporter: { ...silentReporter, progress: () => giveUp.abort() } };

  return holdLock(path, task).catch((error: unknown) => {
    throw giveUp.signal.aborted ? busy : error;
  });
}
