import { file } from "../builders.js";
import { garden } from "./pictures.js";
import { BEDS, yieldChart } from "./solar-project.js";

const small = { format: "image", width: 480, height: 360 } as const;
const medium = { format: "image", width: 800, height: 600 } as const;

export const jpeg = file("jpeg-image", "testdata/images/gartenhaus.jpg", {
  about: "A JPEG with EXIF data",
  marker: "Mittagslerche",
  modified: "2026-05-16T10:42:00Z",
  content: {
    ...medium,
    encoding: "jpeg",
    picture: garden("noon"),
    caption: "Das Gartenhaus, Serie Mittagslerche",
    exif: { artist: "Ayse Yildirim", taken: "2026-05-16T12:42:00" },
  },
});

export const png = file("png-image", "testdata/images/ertrag.png", {
  about: "A bar chart as PNG",
  marker: "Balkenbussard",
  content: {
    ...medium,
    encoding: "png",
    picture: { scene: "chart", chart: yieldChart },
    caption: "Auswertung Balkenbussard",
  },
});

export const webp = file("webp-image", "testdata/images/abendlicht.webp", {
  about: "A lossy WebP",
  marker: "Abendfalke",
  modified: "2026-05-16T19:05:00Z",
  content: {
    ...medium,
    encoding: "webp",
    picture: garden("evening"),
    caption: "Feierabend, Serie Abendfalke",
  },
});

export const bmp = file("bmp-image", "testdata/images/vorher.bmp", {
  about: "A 24-bit BMP whose rows need padding",
  marker: "Morgenhabicht",
  modified: "2025-09-20T06:30:00Z",
  content: {
    ...small,
    width: 481,
    encoding: "bmp",
    picture: garden("morning", 0),
    caption: "Vorher, Serie Morgenhabicht",
  },
});

export const gif = file("gif-image", "testdata/images/sonnenblume.gif", {
  about: "A GIF, higher than wide",
  marker: "Kernemeise",
  content: {
    format: "image",
    width: 300,
    height: 360,
    encoding: "gif",
    picture: { scene: "sunflower" },
    caption: "Sorte Kernemeise",
  },
});

export const tiff = file("tiff-image", "testdata/images/lageplan.tiff", {
  about: "An LZW-compressed TIFF",
  marker: "Katasterkauz",
  content: {
    ...medium,
    encoding: "tiff",
    picture: { scene: "plan", beds: BEDS },
    caption: "Lageplan, Blatt Katasterkauz",
  },
});

export const svg = file("svg-image", "testdata/images/logo.svg", {
  about: "An SVG whose caption is text",
  marker: "Wappenamsel",
  content: {
    format: "image",
    width: 400,
    height: 440,
    encoding: "svg",
    picture: { scene: "sunflower" },
    caption: "Entwurf Wappenamsel",
  },
});
