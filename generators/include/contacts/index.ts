import { readFile } from "node:fs/promises";
import { ADDRESS_BOOK } from "../../../seeds/builders.js";
import type { Seed } from "../../../seeds/seed.js";
import {
  format,
  mapLines,
  partsOf,
  valueOf,
  withDefault,
  withOneOfEach,
  type Block,
} from "../dav/content-lines.js";
import { parseBlocks } from "../dav/parse.js";
import { escaped } from "../dav/escaping.js";
import { collectionAt, placeOf, withUids } from "../dav/item.js";
import type { Entry, Source } from "../source.js";
import { expectCard } from "./expect.js";
import { modernised } from "./version-2.js";

const AT_MOST_ONCE = /^(N|UID|PRODID|REV|BDAY)$/;

export async function readContacts(source: Source): Promise<Entry[]> {
  const cards = withUids(parseBlocks(await readFile(source.path), "VCARD"));
  if (cards.length === 0) source.warn("holds no contact.");
  const seeds = cards.flatMap((written): Seed[] => {
    const place = placeOf(source, ADDRESS_BOOK, valueOf(written, "UID") ?? "", ".vcf");
    if (source.isOff(place.id)) return [];
    const tidy = withOneOfEach(withoutLeftovers(modernised(written)), AT_MOST_ONCE, source.warn);
    // A server refuses a card with no FN, which is how phones export a company or a bare number.
    const card = mapLines(
      withDefault(tidy, "FN", () => nameOf(tidy)),
      escaped,
    );
    const content = { format: "text", text: format(card) } as const;
    return [
      { kind: "contact", ...place, mediaType: "text/vcard", content, expect: expectCard(card, source) },
    ];
  });
  return [...collectionAt("addressbook", source.folders), ...seeds];
}

/** What an app writes for the fields of its form that stayed empty. */
function withoutLeftovers(card: Block): Block {
  const lines = card.lines
    // Lotus Notes repeats the BEGIN in a PROFILE, which Radicale rejects.
    .filter(({ name }) => name !== "PROFILE")
    .filter(({ name, value }) => !/^(ADR|BDAY|ANNIVERSARY|CATEGORIES)$/.test(name) || /[^\s;,]/.test(value))
    .map((one) =>
      /^(BDAY|ANNIVERSARY)$/.test(one.name) ? { ...one, value: one.value.replace(/\\?;/g, "").trim() } : one,
    );
  return { ...card, lines };
}

function nameOf(card: Block): string {
  const parts = (name: string): string[] => partsOf(valueOf(card, name) ?? "", ";");
  const [family, given, middle] = parts("N");
  const others = ["ORG", "NICKNAME", "EMAIL", "TEL"].map((name) => parts(name)[0]);
  return [[given, middle, family].filter(Boolean).join(" "), ...others].find(Boolean) ?? "";
}
