import { notebook } from "../../builders.js";
import type { Preset } from "../../seed.js";
import { contents } from "./contents.js";
import { listings } from "./listings.js";
import * as notebooks from "./notebooks.js";

export const noteQuirks: Preset = () => ({
  containers: Object.values(notebooks)
    .sort()
    .map((path) => notebook(path)),
  seeds: [...listings, ...contents],
});
