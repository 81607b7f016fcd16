import type { Preset } from "../../seed.js";
import { archives } from "./archives.js";
import { images } from "./images.js";
import { names } from "./names.js";
import { office } from "./office.js";
import { pdfs } from "./pdfs.js";
import { tables } from "./tables.js";
import { texts } from "./texts.js";

export const fileQuirks: Preset = () => ({
  containers: [],
  seeds: [...names, ...texts, ...tables, ...pdfs, ...office, ...images, ...archives],
});
