// Generates the base preset in a process of its own, and prints the changes and the packages that it loaded.
// Usage: node generate.mjs COMPILED OUTPUT FFMPEG [KILL_AFTER_FILES]
import { Session } from "node:inspector";
import process from "node:process";
import { pathToFileURL } from "node:url";

const [compiled, output, program, killAfter] = process.argv.slice(2);
const { planFixtures } = await import(pathToFileURL(`${compiled}/generators/index.js`));

let written = 0;
const ignore = () => undefined;
const plan = await planFixtures({
  output,
  referenceDate: "2026-12-07",
  presets: ["base"],
  ffmpeg: { find: async () => program, ensure: async () => program },
  signal: new globalThis.AbortController().signal,
  reporter: {
    progress: ignore,
    warn: ignore,
    detail: () => ++written === Number(killAfter) && process.kill(process.pid, "SIGKILL"),
  },
});
const { changes } = await plan.build();

// The debugger reports every script there is, whether it was imported or required.
const packages = new Set();
const session = new Session();
session.connect();
session.on("Debugger.scriptParsed", ({ params }) =>
  packages.add(/.*node_modules\/([^/]+)/.exec(params.url)?.[1]),
);
session.post("Debugger.enable");
session.disconnect();
process.stdout.write(
  JSON.stringify({ changes: changes.map(({ item }) => item), packages: [...packages].filter(Boolean) }),
);
