import type { ExpectOf } from "../../core/expect-schema.js";
import { rowsOf, type Figure, type Metadata, type Table } from "./document.js";
import type { Chart } from "./image.js";

export interface Slide {
  readonly title: string;
  readonly bullets: readonly string[];
  /** Shown beside the bullets. */
  readonly exhibit: Figure | Table | { readonly chart: Chart };
  readonly notes: string;
}

export interface PptxContent extends Metadata {
  readonly format: "pptx";
  readonly slides: readonly Slide[];
}

export function expectPptx({ slides }: PptxContent): ExpectOf<"presentation"> {
  return {
    type: "presentation",
    slides: slides.map(({ title, bullets, exhibit, notes }) => ({
      title,
      text: [...bullets],
      notes,
      images: "image" in exhibit ? [exhibit.alt] : [],
      table: "table" in exhibit ? rowsOf(exhibit) : undefined,
      chart: "chart" in exhibit ? exhibit.chart : undefined,
    })),
  };
}
