import { expect } from "vitest";
import type { Expect } from "../../core/manifest/expect/index.js";
import { inOrder } from "../support/in-order.js";

/** Exact, apart from the tolerances that the schema states. */
export function matcherFor(wanted: Expect): object {
  switch (wanted.type) {
    case "pdf":
      // OCR also makes something of the signature.
      return {
        ...wanted,
        text: inOrder(wanted.text),
        ocrText: wanted.ocrText && expect.arrayContaining(wanted.ocrText),
      };
    case "mail":
      return { ...wanted, text: inOrder(wanted.text) };
    case "audio":
    case "video":
      return {
        ...wanted,
        seconds: expect.toSatisfy((seconds: number) => Math.abs(seconds - wanted.seconds) <= 0.1),
      };
    default:
      return wanted;
  }
}
