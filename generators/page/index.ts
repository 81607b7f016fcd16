import { isFiller } from "../../core/manifest/filler.js";
import type { Item, ManifestData } from "../../core/manifest/schema.js";
import { namesOf, progressOf, topicsOf } from "../../core/manifest/topics.js";
import type { OutputFolder } from "../output-folder.js";
import { readAssets } from "./assets.js";
import { pageEnd, pageStart } from "./frame.js";
import { hasSample, sampleKeyOf, samplesOf, type Samples } from "./samples.js";
import { select, shortened } from "./selection.js";

const MOST_ITEM_BYTES = 32e6;

interface PageOrder {
  readonly head: Pick<ManifestData, "referenceDate" | "presets" | "missingKinds">;
  /** Read more than once. */
  readonly items: Iterable<Item>;
  readonly folder: OutputFolder;
  /** An intact page that this same code wrote. */
  readonly previous?: Buffer;
  readonly signal: AbortSignal;
}

/** The catalogue as one file. All that comes from seeds is in JSON blocks, which the script shows as text. */
export async function renderPage({ head, items, folder, previous, signal }: PageOrder): Promise<Buffer> {
  const selection = select(items);
  const leftOut = { ...selection.leftOut };
  const rows: Buffer[] = [];
  let room = MOST_ITEM_BYTES;
  for (const item of selection.items) {
    const row = room > 0 && Buffer.from(`${rows.length > 0 ? "," : ""}\n${inert(rowOf(item))}`);
    if (row) rows.push(row);
    else leftOut[isFiller(item) ? "filler" : "others"]++;
    room -= row ? row.length : 0;
  }
  const shown = selection.items.slice(0, rows.length);
  const { samples, withoutPicture } = await samplesOf(shown, folder, samplesIn(previous), signal);
  const { referenceDate, presets, missingKinds } = head;
  const { body, style, script } = readAssets();
  const top = `${pageStart({ title: "mcptest catalogue", style, script })}
${body}
${blockStart("about")}${inert({ referenceDate, presets, missingKinds, leftOut, withoutPicture })}</script>
${blockStart("samples")}${inert(samples)}</script>
${blockStart("items")}[`;
  const bottom = `]</script>\n${pageEnd({ script })}`;
  return Buffer.concat([Buffer.from(top), ...rows, Buffer.from(bottom)]);
}

function rowOf(item: Item): object {
  const { id, kind, preset, about, path, file, mediaType, size, marker } = item;
  const { edge, quirk, report, rightClient, deliveredAsFile, source } = item;
  const topics = topicsOf(item);
  const short = shortened(item.expect);
  return {
    ...{ id, kind, preset, about, path, file, mediaType, size, marker },
    ...{ edge, quirk, report, rightClient, deliveredAsFile, source },
    ...{ ...namesOf(item), ...progressOf(item), topics: topics.length > 0 ? topics : undefined },
    ...(item.kind === "note" && { title: item.title, trashed: item.trashed }),
    sample: hasSample(item) ? sampleKeyOf(item) : undefined,
    shortened: short ? true : undefined,
    expect: short ?? item.expect,
  };
}

function blockStart(name: string): string {
  return `<script type="application/json" id="${name}-data">`;
}

/** Without "<", no text can end the block or open a comment in it. */
function inert(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}

function samplesIn(page: Buffer | undefined): Samples {
  if (!page) return {};
  const start = page.indexOf(blockStart("samples")) + blockStart("samples").length;
  return JSON.parse(page.toString("utf8", start, page.indexOf("<", start))) as Samples;
}
