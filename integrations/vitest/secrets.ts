// Keeps passwords and tokens out of what a worker tells the reporters, as the pytest plugin does in `_secrets.py`.
import { stripVTControlCharacters } from "node:util";
import { Secrets } from "../../core/support/secrets.js";

const HIDDEN = "<secret>";
/** An adopted account's password may be "test", and blanking that everywhere would garble a report. */
const SHORTEST_BLANKED = 8;
/** Vitest cuts long values, so a piece of a secret counts too. */
const PIECE = 10;
/** Any secret that mcptest has made: another worker's, or one that is shown before the first turn. */
const GENERATED = /Mt1-[0-9a-f]{6,}/g;
/** Results with their errors, console output, unhandled errors, and annotations. */
const REPORTING = ["onTaskUpdate", "onUserConsoleLog", "onUnhandledError", "onTaskArtifactRecord"];

type Channel = Record<string, (...args: unknown[]) => unknown>;

const pieces = new Set<string>();
const filtered = new WeakSet<Channel>();

/**
 * The one use of an undocumented part of Vitest: the worker's channel to its reporters. No documented hook can change
 * an unhandled error or an error in loading a file, and a global set-up comes too late to add a reporter.
 */
export function blankSecrets(secrets: readonly string[] = []): void {
  const known = new Secrets(SHORTEST_BLANKED);
  for (const secret of secrets) known.add(secret);
  for (const form of known.forms)
    for (let at = 0; at === 0 || at + PIECE <= form.length; at++) pieces.add(form.slice(at, at + PIECE));
  const { __vitest_worker__: worker } = globalThis as unknown as { __vitest_worker__: { rpc: Channel } };
  if (filtered.has(worker.rpc)) return;
  worker.rpc = new Proxy(worker.rpc, {
    get: (channel, name: string) =>
      REPORTING.includes(name) ? (...args: unknown[]) => channel[name]?.(...args.map(redact)) : channel[name],
  });
  filtered.add(worker.rpc);
}

/** In place, since what is sent has been copied for that already, and may hold circles. */
function redact(message: unknown): unknown {
  const found = new Set<unknown>([message]);
  for (const part of found) {
    if (typeof part !== "object" || part === null || ArrayBuffer.isView(part)) continue;
    for (const key of Object.getOwnPropertyNames(part)) {
      const value: unknown = Reflect.get(part, key);
      if (typeof value === "string") Reflect.set(part, key, blank(value));
      else found.add(value);
    }
  }
  return typeof message === "string" ? blank(message) : message;
}

function blank(text: string): string {
  // A diff's colours may lie within a secret.
  const plain = stripVTControlCharacters(text);
  const spans = [...plain.matchAll(GENERATED)].map(({ index, 0: { length } }) => ({ at: index, length }));
  for (const piece of pieces)
    for (let at = plain.indexOf(piece); at !== -1; at = plain.indexOf(piece, at + 1))
      spans.push({ at, length: piece.length });
  if (spans.length === 0) return text;
  let [blanked, done] = ["", 0];
  for (const { at, length } of spans.sort((a, b) => a.at - b.at)) {
    if (at > done || blanked === "") blanked += plain.slice(done, at) + HIDDEN;
    done = Math.max(done, at + length);
  }
  return blanked + plain.slice(done);
}
