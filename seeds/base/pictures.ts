import type { ImageContent, Picture } from "../content/image.js";
import { PANELS, yieldChart } from "./solar-project.js";

export function garden(light: "morning" | "noon" | "evening", panels = PANELS): Picture {
  return { scene: "garden", light, panels };
}

// For use inside documents. They have no caption, so they carry no other item's marker.
export const shed: ImageContent = {
  format: "image",
  encoding: "jpeg",
  width: 640,
  height: 480,
  picture: garden("noon"),
};
export const yieldFigure: ImageContent = {
  ...shed,
  encoding: "png",
  picture: { scene: "chart", chart: yieldChart },
};
