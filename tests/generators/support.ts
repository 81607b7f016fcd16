import { lstat, mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { sha256 } from "../../core/support/hash.js";
import { silentReporter } from "../../core/support/reporter.js";
import type { FixtureOptions } from "../../generators/index.js";
import { tool } from "../support/tools.js";

export const REFERENCE_DATE = "2026-12-07";

const folders: string[] = [];
afterAll(() => Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true }))));

/** Removed when the test file ends. */
export async function scratch(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "mcptest-generators-"));
  folders.push(folder);
  return folder;
}

export function optionsFor(output: string, overrides: Partial<FixtureOptions> = {}): FixtureOptions {
  return {
    output,
    referenceDate: REFERENCE_DATE,
    presets: ["base"],
    ffmpeg: { find: () => tool("ffmpeg"), ensure: () => tool("ffmpeg") },
    signal: new AbortController().signal,
    reporter: silentReporter,
    ...overrides,
  };
}

/** Each file's checksum by its path, and an empty string for anything else. */
export async function snapshot(folder: string): Promise<Record<string, string>> {
  const entries: Record<string, string> = {};
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    entries[name] = (await lstat(path)).isFile() ? sha256(await readFile(path)) : "";
  }
  return entries;
}
