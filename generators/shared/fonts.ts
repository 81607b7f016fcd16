import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Fonts of our own, because the machine's would make the bytes differ. */
export const FONT_FILES = {
  regular: require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"),
  bold: require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf"),
};
