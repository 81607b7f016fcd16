// A source is a preset, the user's seeds or the `include` folder. While its stamp stays, so do its files.
import { createHash, type Hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseObject } from "../core/support/json.js";
import type { Checksums, Output } from "./layout.js";

export const STAMPS_FILE = ".stamps.json";

/** It is only a cache: losing it costs a build. */
export interface Stamps {
  /** The checksum of the manifest that was written with it, which has the checksums of the fixtures. */
  readonly manifest: string;
  readonly code: string;
  readonly isPrivate?: true;
  readonly sources: Readonly<Record<string, string>>;
  /** The generated files that the manifest does not list. */
  readonly unlisted: Readonly<Record<string, Checksums>>;
}

export function parseStamps(text: string): Partial<Stamps> {
  return parseObject(text) ?? {};
}

export function stampsOf(outputs: readonly Output[]): Record<string, string> {
  const hashes = new Map<string, Hash>();
  for (const { source, file, content, isPrivate } of outputs) {
    const hash = hashes.get(source) ?? createHash("sha256");
    hashes.set(source, hash.update(JSON.stringify([file, content, isPrivate])));
  }
  return Object.fromEntries([...hashes].map(([source, hash]) => [source, hash.digest("hex")]));
}

/** Changes with any generator, so there is no version number to forget. */
export function codeStamp(): string {
  const hash = createHash("sha256");
  for (const name of [".", "../seeds/content"]) {
    const folder = fileURLToPath(new URL(name, import.meta.url));
    for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort())
      if (/(?<!\.d)\.\w+$/.test(file)) hash.update(readFileSync(join(folder, file)));
  }
  return hash.digest("hex");
}
