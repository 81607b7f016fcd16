/// <reference types="node" preserve="true" />
// What `mcptest/generate` exports: one file at a time, with no config and no server.
export { McptestError } from "../../core/support/errors.js";
export type { Expect, ExpectOf } from "../../core/manifest/expect/index.js";
export type { Content } from "../../seeds/content/index.js";
export * from "./archives.js";
export * from "./documents.js";
export { generate, type Generated } from "./generate.js";
export * from "./images.js";
export * from "./personal.js";
export * from "./plain.js";
export * from "./sounds.js";
