import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { McptestError } from "../../core/support/errors.js";
import type { Task } from "../../core/support/reporter.js";

/** Removed when the test ends. */
export async function scratch(files: Record<string, string | Buffer> = {}): Promise<string> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "mcptest-core-")));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

export interface RecordingTask extends Task {
  readonly said: Record<"progress" | "detail" | "warn", string[]>;
  abort(): void;
}

export function recordingTask(): RecordingTask {
  const controller = new AbortController();
  const said: RecordingTask["said"] = { progress: [], detail: [], warn: [] };
  return {
    said,
    signal: controller.signal,
    abort: () => controller.abort(),
    reporter: {
      progress: (message) => said.progress.push(message),
      detail: (message) => said.detail.push(message),
      warn: (message) => said.warn.push(message),
    },
  };
}

/** Success fails the test, and so does an error that does not explain itself. */
export async function failureOf(work: Promise<unknown>): Promise<McptestError> {
  try {
    await work;
  } catch (error) {
    if (error instanceof McptestError) return error;
    throw error;
  }
  throw new Error("This should have failed.");
}

/** The encodings in which editors save a text. */
export const ENCODINGS = {
  "UTF-8": (text: string) => Buffer.from(text),
  "UTF-8 with a BOM": (text: string) => Buffer.from(`\uFEFF${text}`),
  "UTF-16LE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "UTF-16LE without a BOM": (text: string) => Buffer.from(text, "utf16le"),
};
