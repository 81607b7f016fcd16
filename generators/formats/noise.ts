import { createCipheriv } from "node:crypto";
import type { NoiseContent } from "../../seeds/content/plain.js";

/** A cipher's key stream is the fastest seeded randomness that Node has. */
export function render({ size }: NoiseContent): Buffer {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16, "mcptest"), Buffer.alloc(16)).update(
    Buffer.alloc(size),
  );
}
