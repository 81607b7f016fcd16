import type { Content } from "../seeds/content/index.js";

/** Gives the bytes of content inside other content, such as an attachment. */
export type BytesOf = (part: Content) => Promise<Buffer>;
