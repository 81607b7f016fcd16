import { file } from "../../builders.js";
import type { SeedOf } from "../../seed.js";

/** Puts an item into the drive, where Radicale would refuse it, alter it or let it reach other users. */
export function asFile(reason: string, seed: SeedOf<"event" | "contact">): SeedOf<"file"> {
  const { id, kind, about, marker, mediaType, content, expect } = seed;
  const path = kind === "event" ? `quirks/calendar/${id}.ics` : `quirks/contacts/${id}.vcf`;
  return { ...file(id, path, { about, marker, mediaType, content, expect }), deliveredAsFile: reason };
}
