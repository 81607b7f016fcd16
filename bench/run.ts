// npm run bench [-- [base|large|imap|proxy|smoke] [ROUNDS]]. With MCPTEST_OCIS_COMMAND set, it runs on the real oCIS.
import { cpus } from "node:os";
import { benchBase } from "./base.js";
import { benchImap } from "./imap.js";
import { benchLarge } from "./large.js";
import { check } from "./measure.js";
import { benchProxy } from "./proxy.js";
import { benchSmoke } from "./smoke.js";

const PARTS = { base: benchBase, large: benchLarge, imap: benchImap, proxy: benchProxy, smoke: benchSmoke };

const args = process.argv.slice(2);
const [count, ...others] = args.filter((arg) => !Object.hasOwn(PARTS, arg));
check(
  others.length === 0 && /^[1-9]\d*$/.test(count ?? "1"),
  `one of ${Object.keys(PARTS).join(", ")}, and a number of rounds`,
);
const chosen = Object.entries(PARTS).filter(([name]) => args.includes(name));

console.log(`${cpus().length} × ${cpus()[0]?.model ?? "unknown processor"}, Node ${process.versions.node}`);
for (const [name, bench] of chosen.length > 0 ? chosen : Object.entries(PARTS)) {
  const lines = await bench(count === undefined ? undefined : Number(count));
  console.log(["", `${name}: ${lines.join("\n")}`].join("\n"));
}
