// Seeds with awkward text in every field that takes it.
import { expect } from "vitest";
import { silentReporter } from "../../core/support/reporter.js";
import { loadOwnSeeds } from "../../generators/own-seeds.js";
import { makeAll } from "../../generators/workshop.js";
import type { Seed } from "../../seeds/seed.js";
import { filled, TEMPLATES } from "./templates.js";

export const AWKWARD: Record<string, string> = {
  cr: "a\rX-EVIL:1",
  crlf: "a\r\n\r\nBcc: b",
  lf: "a\nb",
  tab: "a\tb",
  nul: "a\0b",
  escape: "a\x1bb",
  formFeed: "a\fb",
  nextLine: "a\x85b",
  separators: "a\u2028b\u2029c",
  noncharacter: "a\uffffb",
  surrogate: "a\ud83db",
  bom: "\ufeffa",
  invisible: "a\u00adb\u200dc",
  quotes: `"a" 'b' ^n`,
  delimiters: "a;X=1:b,c",
  backslashes: "a\\n\\,b\\",
  markup: "a<b>&amp;]]>",
  patterns: "$& $1 %s %41 (",
  escapes: "_x0041_",
  encodedWord: "=?utf-8?q?a?=",
  formula: "=1+1",
  spaces: " a  b ",
  accents: "é e\u0301 \u00a0ß",
  ligature: "ﬁ fi",
  chinese: "a中文",
  emoji: "a🦄😀",
  selector: "✔ ✔️ ⚠️ a",
  hebrew: "a שלום",
  long: "wörd-".repeat(30),
  internal: "chart7.xml",
  empty: "",
};

/** Throws what `generate` would, without its work on the output folder. */
export async function made(seed: unknown): Promise<Seed> {
  const [loaded] = (await loadOwnSeeds([seed], "2026-12-07")) as [Seed];
  const nothing = async () => undefined;
  const order = {
    encoder: nothing,
    keep: nothing,
    signal: new AbortController().signal,
    reporter: silentReporter,
  };
  await makeAll([{ file: loaded.id, source: "own", content: loaded.content }], order);
  return loaded;
}

/** A field that refuses the text, by its name and for a stated reason, gets a plain one. */
export async function awkwardSeed(template: string, sample: string): Promise<Seed> {
  const { fields, build } = TEMPLATES[template]!;
  const id = `${template}-${sample}`;
  const refused = new Set<string>();
  for (;;) {
    try {
      return await made(
        build(
          id,
          filled(fields, (path) =>
            [...refused].some((one) => path.startsWith(one)) ? "Plain" : AWKWARD[sample]!,
          ),
        ),
      );
    } catch (error) {
      const { message } = error as Error;
      const [, path = ""] = new RegExp(`"${id}" has a wrong \`(.*?)\``).exec(message) ?? [];
      if (path === "" || refused.has(path)) throw error;
      expect(message).toMatch(/the character U\+[\dA-F]{4}|\. Write |wider than/);
      refused.add(path);
    }
  }
}
