// A process for a test to kill: it writes the entry, prints its installer's pid and then waits.
import { silentReporter } from "../../core/support/reporter.js";
import { ensureCopy } from "../../sandbox/programs/private-copy.js";
import { run } from "../../sandbox/programs/run.js";

await ensureCopy(
  {
    title: "Tool 1.0",
    inputs: 1,
    entry: "tool",
    install: (cwd, task) =>
      run("/bin/sh", ["-c", "echo half >tool; echo $$; exec /bin/sleep 300"], task, { cwd }),
  },
  process.argv[2]!,
  { signal: new AbortController().signal, reporter: { ...silentReporter, detail: console.log } },
);
