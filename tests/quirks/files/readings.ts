import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { USUAL_COUNTS } from "../../../core/manifest/counts.js";
import type { Expect } from "../../../core/manifest/expect/index.js";
import type { ItemOf } from "../../../core/manifest/schema.js";
import { Manifest } from "../../../core/manifest/manifest.js";
import { planCatalogue } from "../../../generators/plan.js";
import { assemble } from "../../../seeds/index.js";
import { fileQuirks } from "../../../seeds/quirks/files/index.js";
import { optionsFor, REFERENCE_DATE, scratch } from "../../generators/support.js";
import { inOrder } from "../../support/in-order.js";
import { readerPython, tool } from "../../support/tools.js";
import { PROBES } from "./probes.js";

const READERS = fileURLToPath(new URL("../../generators/readers", import.meta.url));

export const { seeds } = fileQuirks(REFERENCE_DATE, USUAL_COUNTS);

/** The file quirks and nothing else. */
export async function generate(): Promise<Manifest> {
  const output = await scratch();
  const catalogue = assemble(new Map([["quirks", fileQuirks]]), REFERENCE_DATE);
  await (await planCatalogue(catalogue, optionsFor(output))).build();
  return (await Manifest.load(output))!;
}

export interface Readings {
  items: ItemOf<"file">[];
  ocr: boolean;
  correct: Record<string, object>;
  naive: Record<string, object>;
}

/** @param items Each with the absolute path of the `file` to read. */
export async function read(items: ItemOf<"file">[], { ocr }: { ocr: boolean }): Promise<Readings> {
  const list = join(await scratch(), "items.json");
  await writeFile(list, JSON.stringify({ items }));
  const [python, tesseract] = [await readerPython(), ocr ? await tool("tesseract") : ""];
  const run = async (script: string) =>
    JSON.parse((await promisify(execFile)(python, ["-B", script, list, tesseract, "", ""])).stdout);
  const [correct, naive] = await Promise.all([run(READERS), run(join(READERS, "naive.py"))]);
  return { items, ocr, correct, naive };
}

function matcherFor(wanted: Expect, ocr: boolean): object {
  // OCR also makes something of a signature or a table's edge.
  const lines = (lines?: string[]) => lines && (ocr ? expect.arrayContaining(lines) : []);
  const exact = { ...wanted, absent: undefined, mayRefuse: undefined };
  if (wanted.type === "image")
    return { ...exact, caption: ocr ? wanted.caption : "", ocrText: lines(wanted.ocrText) };
  if (wanted.type !== "pdf") return exact;
  return {
    ...exact,
    text: inOrder(wanted.text),
    ocrText: lines(wanted.ocrText),
    scannedPages: wanted.scannedPages?.map((scan) => ({ ...scan, lines: lines(scan.lines) })),
  };
}

/** Two tests for each quirk. */
export function testEachQuirk(readings: () => Readings): void {
  const ids = seeds.map(({ id }) => id);
  const itemOf = (id: string) => readings().items.find((item) => item.id === id)!;

  test.for(ids)("%s trips the obvious way of reading it", (id) => {
    const { naive, ocr } = readings();
    expect(naive[id]).not.toHaveProperty("error");
    expect(PROBES[id], "Every quirk needs a probe").toBeDefined();
    PROBES[id]!(naive[id], itemOf(id), ocr);
  });

  test.for(ids)("%s gives a careful reader what the manifest expects", (id) => {
    const { correct, ocr } = readings();
    const wanted = itemOf(id).expect;
    expect(correct[id]).toEqual(matcherFor(wanted, ocr));
    for (const text of wanted.absent ?? [])
      expect(JSON.stringify(correct[id])).not.toContain(JSON.stringify(text).slice(1, -1));
  });
}
