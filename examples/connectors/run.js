// Behind `npm run example:connectors`: seeds the account, starts the server, checks it, and stops everything.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { FOLDER, install } from "./install.js";

const MCPTEST = join(FOLDER, "../../dist/scripts/mcptest.cjs");
// Other presets come on top of it, so that every kind of item is checked.
const BASE = "--preset=base";
const LAYERS = ["smoke", "functional", "edge", "stress"];

const args = process.argv.slice(2);
const list = { type: "string", multiple: true };
const { values } = parseArgs({
  args,
  strict: false,
  options: { preset: list, date: list, scale: list, layer: list },
});
const flags = (name, given = []) => given.map((value) => `--${name}=${value}`);

let running;
let interruption;
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => {
    interruption = 128 + constants.signals[signal];
    // A terminal has sent its Ctrl-C to the child as well.
    if (signal !== "SIGINT" || !process.stdin.isTTY) running?.kill(signal);
  });
}

async function mcptest(words, stdout = process.stderr.fd) {
  const command = [MCPTEST, ...words, "--config", join(FOLDER, "mcptest.yaml")];
  running = spawn(process.execPath, command, { stdio: ["inherit", stdout, "inherit"] });
  const [code] = await once(running, "exit");
  return interruption ?? code ?? 1;
}

async function seedAndCheck() {
  // Without a scale, mcptest would keep that of the last run.
  const seed = [
    BASE,
    ...flags("preset", values.preset),
    ...flags("date", values.date),
    ...flags("scale", values.scale ?? [1]),
  ];
  const failure = (await mcptest(["setup"])) || (await mcptest(["recreate", ...seed]));
  if (failure) return failure;
  // In this process, so that the server cannot outlive it.
  const { listen } = await import("./dist/app.js");
  const address = await listen({ configFile: join(FOLDER, "output/config.json"), port: 0 });
  process.env.CONNECTORS_PORT = new URL(address).port;
  return (
    interruption ??
    mcptest(["check", BASE, ...flags("layer", values.layer ? [] : LAYERS), ...args], "inherit")
  );
}

install();
let code;
try {
  code = await seedAndCheck();
} finally {
  const stopped = await mcptest(["stop"]);
  code ||= stopped;
}
process.exit(code);
