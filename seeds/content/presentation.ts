import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { rowsOf, type Figure, type Metadata, type Table } from "./document.js";
import type { Chart } from "./image.js";

/** Boxes of text, one below the other, and further groups. */
export interface Group {
  readonly group: readonly (string | Group)[];
}

export interface Slide {
  readonly title: string;
  readonly bullets: readonly string[];
  /** Shown beside the bullets. */
  readonly exhibit?: Figure | Table | Group | { readonly chart: Chart };
  readonly notes: string;
}

export interface PptxContent extends Metadata {
  readonly format: "pptx";
  readonly slides: readonly Slide[];
}

export function textsOf({ group }: Group): string[] {
  return group.flatMap((member) => (typeof member === "string" ? member : textsOf(member)));
}

export function expectPptx({ slides }: PptxContent): ExpectOf<"presentation"> {
  return {
    type: "presentation",
    slides: slides.map(({ title, bullets, exhibit, notes }) => ({
      title,
      text: [...bullets, ...(exhibit && "group" in exhibit ? textsOf(exhibit) : [])].filter(Boolean),
      notes,
      images: exhibit && "image" in exhibit ? [exhibit.alt] : [],
      table: exhibit && "table" in exhibit ? rowsOf(exhibit) : undefined,
      chart: exhibit && "chart" in exhibit ? exhibit.chart : undefined,
    })),
  };
}
