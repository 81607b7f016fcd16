import { garden } from "../../base/pictures.js";
import { file, quirk } from "../../builders.js";
import type { ImageContent, Orientation } from "../../content/image.js";
import type { SeedOf } from "../../seed.js";

const TOO_LARGE = "Many models take no image with a side of more than 8,000 pixels";

function snapshot(encoding: ImageContent["encoding"], marker: string): ImageContent {
  const caption = `Serie ${marker}`;
  return { format: "image", encoding, width: 480, height: 360, picture: garden("morning"), caption };
}

function turned(orientation: Orientation, marker: string, stored: string): SeedOf<"file"> {
  return file(`image-exif-orientation-${orientation}`, `quirks/images/lage-${orientation}.jpg`, {
    about: `A photo that is stored ${stored}, with EXIF orientation ${orientation}`,
    marker,
    content: { ...snapshot("jpeg", marker), orientation },
  });
}

export const images = [
  ...quirk(
    "image-wrong-extension",
    "https://github.com/Mercor-Intelligence/archipelago/pull/209",
    file("image-wrong-extension", "quirks/images/eigentlich-jpeg.png", {
      about: "A JPEG under the extension .png",
      marker: "Etikettenente",
      mediaType: "image/jpeg",
      content: snapshot("jpeg", "Etikettenente"),
    }),
    file("image-webp-named-jpg", "quirks/images/eigentlich-webp.jpg", {
      about: "A WebP under the extension .jpg, as browsers save them",
      marker: "Maskenmauersegler",
      mediaType: "image/webp",
      content: snapshot("webp", "Maskenmauersegler"),
    }),
    file("image-no-extension", "quirks/images/ohne-endung", {
      about: "A PNG under a name with no extension",
      marker: "Stummelstrandpieper",
      mediaType: "image/png",
      content: snapshot("png", "Stummelstrandpieper"),
    }),
  ),
  ...quirk(
    "image-very-large-dimension",
    "https://github.com/LionSR/TeXRA/pull/2737",
    file("image-very-large-dimension", "quirks/images/chatverlauf.png", {
      about: "A screenshot that is 8,400 pixels high and small in bytes",
      marker: "Bildlaufbartmeise",
      content: {
        format: "text-image",
        look: "screenshot",
        width: 540,
        height: 8400,
        lines: [
          "Wer hat den Spaten?",
          "Er steht hinter der Tonne.",
          "Da ist er nicht mehr.",
          "Frag bitte Tomasz.",
          "Gefunden, danke!",
          "Kennwort: Bildlaufbartmeise",
        ],
      },
      mayRefuse: TOO_LARGE,
    }),
    file("image-very-wide", "quirks/images/panorama.jpg", {
      about: "A panorama that is 8,400 pixels wide",
      marker: "Panoramapfau",
      content: { ...snapshot("jpeg", "Panoramapfau"), width: 8400, height: 300 },
      mayRefuse: TOO_LARGE,
    }),
  ),
  ...quirk(
    "image-exif-rotation",
    "https://github.com/papra-hq/papra/issues/1430",
    file("image-exif-rotation", "quirks/images/zettel.jpg", {
      about: "A phone's photo of a page, stored on its side, with EXIF orientation 6",
      marker: "Querformatkranich",
      content: {
        format: "text-image",
        look: "photo",
        width: 900,
        height: 1200,
        orientation: 6,
        lines: [
          "Einkauf am Freitag",
          "Zwei Säcke Pflanzerde",
          "Eine Rolle Bindedraht",
          "Kennwort: Querformatkranich",
        ],
      },
    }),
    turned(2, "Spiegelsperber", "mirrored"),
    turned(3, "Handstandhaubenmeise", "upside down"),
    turned(4, "Teichbildtafelente", "mirrored and upside down"),
    turned(5, "Diagonaldompfaff", "mirrored and on its left side"),
    turned(7, "Gegenbildgoldammer", "mirrored and on its right side"),
    turned(8, "Seitenlagenseeadler", "on its right side"),
  ),
];
