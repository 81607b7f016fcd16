export { cacheFolder } from "./cache.js";
export { ffmpeg } from "./ffmpeg.js";
export { joplin } from "./joplin.js";
export type { Program } from "./program.js";
export { radicale } from "./radicale.js";
export { findOnPath } from "./search-path.js";
export { planSetup, type SetupContext } from "./setup.js";
