import { createRequire } from "node:module";
import { openSync, type Font } from "fontkit";

const require = createRequire(import.meta.url);

// Fonts of our own, because the machine's would make the bytes differ.
const FILES = {
  regular: require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"),
  bold: require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf"),
};

export type Weight = keyof typeof FILES;

export function openFont(weight: Weight): Font {
  return openSync(FILES[weight]) as Font;
}
