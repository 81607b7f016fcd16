import { McptestError } from "../../core/support/errors.js";

/** It installs none, since that takes longer than a test may. */
export async function findFfmpeg(): Promise<string> {
  const { cacheFolder, ffmpeg } = await import("../../sandbox/programs/index.js");
  const cache = cacheFolder();
  const program = await ffmpeg.find(cache);
  if (program !== undefined) return program;
  throw new McptestError(
    "program",
    `A recording needs ffmpeg, which is neither on PATH nor in ${cache}.`,
    "Install it with your package manager, or run `mcptest setup`. `wav()` needs none.",
  );
}
