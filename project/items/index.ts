// Loaded when a test first asks for it, so that a reset pays for none of this.
export { add, change, expireSyncToken, remove } from "./arrange.js";
export { changes } from "./changes.js";
export { fetchFrom } from "./fetch.js";
export { invite, share } from "./people.js";
export { read, stored } from "./read.js";
export { sent } from "./sent.js";
