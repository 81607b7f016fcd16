import type { ImageContent, Picture } from "../../seeds/content/image.js";
import type { Lettering } from "../parts/lettering.js";
import { THEME } from "../parts/theme.js";
import { barChart, sitePlan } from "./diagrams.js";
import { garden } from "./garden.js";
import { sunflower } from "./sunflower.js";

const CAPTION_HEIGHT = 48;

// A tile is far quicker to draw than noise over the whole image, and JPEG cannot make use of the repeats.
const GRAIN = `<filter id="noise"><feTurbulence type="fractalNoise" baseFrequency="0.7"/></filter>
  <pattern id="grain" width="251" height="251" patternUnits="userSpaceOnUse">
    <rect width="251" height="251" filter="url(#noise)"/>
  </pattern>
  <rect width="100%" height="100%" fill="url(#grain)"/>`;

function sceneOf(picture: Picture, write: Lettering): string {
  switch (picture.scene) {
    case "garden":
      return garden(picture.light, picture.panels);
    case "chart":
      return barChart(picture.chart, write);
    case "plan":
      return sitePlan(picture.beds, write);
    case "sunflower":
      return sunflower();
  }
}

/** The image as an SVG document. The scene is cropped to fill it. */
export function draw({ width, height, picture, caption, grain }: ImageContent, write: Lettering): string {
  const band = (text: string): string =>
    `<rect y="${height - CAPTION_HEIGHT}" width="${width}" height="${CAPTION_HEIGHT}" fill="#${THEME.tint}"/>
    ${write(text, { x: width / 2, y: height - 16, size: 24, fill: `#${THEME.ink}`, centered: true, within: { width, height } })}`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
  <svg width="${width}" height="${height}" viewBox="0 0 800 600" preserveAspectRatio="xMidYMid slice">
    ${sceneOf(picture, write)}
  </svg>${grain ? GRAIN : ""}
  ${caption ? band(caption) : ""}
</svg>
`;
}
