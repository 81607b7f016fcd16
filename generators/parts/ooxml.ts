import { strFromU8, strToU8, unzipSync, zipSync, type Zippable } from "fflate";

/** Rewrites a part's name, or the text of an XML part. */
export type Rewrite = (text: string) => string;

const XML_PART = /\.(xml|rels)$/;

/** Gives each distinct match a number, in the order in which they are met. */
export function renumber(pattern: RegExp, replacement: (number: number) => string): Rewrite {
  const numbers = new Map<string, number>();
  return (text) =>
    text.replace(pattern, (match) => {
      const number = numbers.get(match) ?? numbers.size + 1;
      numbers.set(match, number);
      return replacement(number);
    });
}

/** Packs an Office file again without the clock, which its library put into the ZIP entries and the properties. */
export function normalize(file: Uint8Array, created: string, rewrites: readonly Rewrite[] = []): Buffer {
  const rewrite: Rewrite = (text) => rewrites.reduce((result, next) => next(result), text);
  const parts: Zippable = {};
  for (const [name, bytes] of Object.entries(unzipSync(file))) {
    if (name.endsWith("/")) continue;
    if (XML_PART.test(name)) {
      const xml = strFromU8(bytes).replace(/(?<=<dcterms:(?:created|modified)\b[^>]*>)[^<]*/g, created);
      parts[rewrite(name)] = strToU8(rewrite(xml));
    } else {
      parts[rewrite(name)] = [name.endsWith(".xlsx") ? normalize(bytes, created) : bytes, { level: 0 }];
    }
  }
  // "[Content_Types].xml" sorts first, where programs that sniff a file's type look for it.
  const sorted = Object.entries(parts).sort(([a], [b]) => (a < b ? -1 : 1));
  // fflate writes local time, so a time with no zone is the same everywhere. Noon is in no clock change.
  return Buffer.from(zipSync(Object.fromEntries(sorted), { mtime: `${created.slice(0, 10)}T12:00:00` }));
}
