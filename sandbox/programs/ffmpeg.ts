import { condaPackage } from "./conda.js";
import { ensureCopy, findCopy } from "./private-copy.js";
import type { Program } from "./program.js";
import { findOnPath } from "./search-path.js";
import { explainFailure } from "./system-packages.js";

const recipe = condaPackage("ffmpeg", ["-version"]);

/** The one on PATH, else conda-forge's. */
export const ffmpeg: Program = {
  name: "ffmpeg",

  async find(cache) {
    return (await findOnPath("ffmpeg")) ?? findCopy(recipe, cache);
  },

  async ensure(cache, task) {
    try {
      return (await findOnPath("ffmpeg")) ?? (await ensureCopy(recipe, cache, task));
    } catch (error) {
      throw await explainFailure(
        error,
        "ffmpeg is not on PATH, and no private copy could be installed",
        { apt: ["ffmpeg"], brew: ["ffmpeg"] },
        "Install it with your package manager, for example: sudo dnf install ffmpeg, or: brew install ffmpeg",
      );
    }
  },
};
