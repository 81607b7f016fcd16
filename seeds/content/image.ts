import type { ExpectOf } from "../../core/expect-schema.js";

export interface Chart {
  readonly name: string;
  readonly labels: string[];
  readonly values: number[];
}

export type Picture =
  | { readonly scene: "garden"; readonly light: "morning" | "noon" | "evening"; readonly panels: number }
  | { readonly scene: "chart"; readonly chart: Chart }
  | { readonly scene: "plan"; readonly beds: readonly string[] }
  | { readonly scene: "sunflower" };

export interface ImageContent {
  readonly format: "image";
  readonly encoding: ExpectOf<"image">["encoding"];
  readonly width: number;
  readonly height: number;
  readonly picture: Picture;
  readonly caption?: string;
  readonly exif?: ExpectOf<"image">["exif"];
}

export function expectImage({
  encoding,
  width,
  height,
  caption = "",
  exif,
}: ImageContent): ExpectOf<"image"> {
  return { type: "image", encoding, width, height, caption, exif };
}
