import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Not through the console, which Vitest may show only for tests that fail. */
export function say(message: string): void {
  process.stderr.write(`mcptest: ${message}\n`);
}

/** @param folder Where the run's processes note what they have shown. */
export function warnOnce(folder: string | undefined): (message: string) => void {
  const shown = new Set<string>();
  return (message) => {
    if (shown.has(message)) return;
    shown.add(message);
    if (folder === undefined || isFirst(folder, message)) say(`Warning: ${message}`);
  };
}

function isFirst(folder: string, message: string): boolean {
  try {
    writeFileSync(join(folder, createHash("sha256").update(message).digest("hex")), "", { flag: "wx" });
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "EEXIST";
  }
}
