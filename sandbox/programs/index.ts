export { cacheFolder } from "./cache.js";
export { ffmpeg } from "./ffmpeg.js";
export type { Program } from "./program.js";
export { findOnPath } from "./search-path.js";
export { planSetup, type SetupContext } from "./setup.js";
