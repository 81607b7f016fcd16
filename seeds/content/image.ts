import type { ExpectOf } from "../../core/manifest/expect/index.js";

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

export type Orientation = NonNullable<ExpectOf<"image">["orientation"]>;

export interface ImageContent {
  readonly format: "image";
  readonly encoding: ExpectOf<"image">["encoding"];
  readonly width: number;
  readonly height: number;
  readonly picture: Picture;
  readonly caption?: string;
  /** Adds a camera's noise, which makes the file as large as a real photo's. */
  readonly grain?: boolean;
  readonly exif?: ExpectOf<"image">["exif"];
  /** Stores the pixels so that this EXIF tag turns them upright. Width and height are the upright ones. */
  readonly orientation?: Orientation;
}

/** Lines of text spread over the height of a sheet on a table, or of a screen. */
export interface TextImageContent extends Pick<ImageContent, "width" | "height" | "orientation"> {
  readonly format: "text-image";
  /** A photo is a JPEG and a screenshot a PNG. */
  readonly look: "photo" | "screenshot";
  readonly lines: readonly string[];
}

export function expectImage({
  encoding,
  width,
  height,
  caption = "",
  exif,
  orientation,
}: ImageContent): ExpectOf<"image"> {
  return { type: "image", encoding, width, height, caption, exif, orientation };
}

export function expectTextImage({
  look,
  width,
  height,
  lines,
  orientation,
}: TextImageContent): ExpectOf<"image"> {
  const encoding = look === "photo" ? "jpeg" : "png";
  return { type: "image", encoding, width, height, caption: "", ocrText: [...lines], orientation };
}
