export { cacheFolder } from "./cache.js";
export { ffmpeg } from "./ffmpeg.js";
export { joplin } from "../../provisioners/joplin/program/index.js";
export type { Program } from "./program.js";
export { radicale } from "../../provisioners/radicale/program/index.js";
export { findOnPath } from "./search-path.js";
export { planSetup, type SetupContext } from "./setup.js";
