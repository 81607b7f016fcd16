// Another run at a shared file: `append PATH NAME COUNT` adds lines, and `hold PATH` keeps the lock.
import { setTimeout as sleep } from "node:timers/promises";
import { silentReporter } from "../../core/support/reporter.js";
import { SharedFile, withLockBeside } from "../../core/support/shared-file.js";

const [action, path = "", name = "", count = "0"] = process.argv.slice(2);
const task = { signal: new AbortController().signal, reporter: silentReporter };

if (action === "hold") {
  await withLockBeside(path, task, () => {
    console.log("holding");
    return sleep(120_000);
  });
} else {
  // All begin at the parent's word, so that their edits really meet.
  console.log("ready");
  await process.stdin.toArray();
  for (let line = 0; line < Number(count); line++) {
    await new SharedFile(path).edit(task, (bytes) => Buffer.from(`${bytes}${name} ${line}\n`));
  }
}
