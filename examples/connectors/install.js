// Installs and compiles the example, unless that is done. It runs on a fresh clone, so it imports only Node.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const FOLDER = fileURLToPath(new URL(".", import.meta.url));

// The options of the npm that started us arrive as variables, so those that matter are named.
const INSTALL = ["ci", `--prefix=${FOLDER}`, "--global=false", "--include=dev", "--ignore-scripts"];
const QUIET = ["--no-audit", "--no-fund", "--loglevel=error"];

export function install() {
  const sources = readdirSync(join(FOLDER, "src"), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => join("src", name));
  step("node_modules/.stamp", ["package-lock.json"], "npm", [...INSTALL, ...QUIET]);
  step("dist/.stamp", ["tsconfig.json", ...sources.sort()], process.execPath, [
    "node_modules/typescript/bin/tsc",
    "--noCheck",
  ]);
}

/** Runs the command unless the stamp shows that it has run on these very inputs. */
function step(stamp, inputs, command, args) {
  const hash = createHash("sha256");
  for (const input of inputs) hash.update(input).update(readFileSync(join(FOLDER, input)));
  const [path, digest] = [join(FOLDER, stamp), hash.digest("hex")];
  if (existsSync(path) && readFileSync(path, "utf8") === digest) return;
  // stdout is kept for the report, which may be JSON.
  execFileSync(command, args, { cwd: FOLDER, stdio: ["ignore", process.stderr.fd, "inherit"] });
  writeFileSync(path, digest);
}
