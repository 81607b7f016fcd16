import type { Chart } from "../../seeds/content/image.js";
import type { Lettering } from "../parts/lettering.js";
import { THEME } from "../parts/theme.js";

// Both fill a canvas of 800 by 600 and leave its lower edge to the caption.

const INK = `#${THEME.ink}`;

export function barChart({ name, labels, values }: Chart, write: Lettering): string {
  const [baseline, tallest, slot] = [470, 320, 700 / values.length];
  const bars = values.map((value, index) => {
    const height = Math.round((value / Math.max(...values)) * tallest);
    const label = { x: 50 + slot * (index + 0.5), size: 24, fill: INK, centered: true };
    return `<rect x="${label.x - slot * 0.32}" y="${baseline - height}" width="${slot * 0.64}" height="${height}" fill="#${THEME.accent}"/>
      ${write(String(value), { ...label, y: baseline - height - 12 })}${write(labels[index] ?? "", { ...label, y: baseline + 34 })}`;
  });
  return `<rect width="800" height="600" fill="#fff"/>${write(name, { x: 50, y: 70, size: 34, fill: INK, bold: true })}
    ${bars.join("")}<path d="M50 ${baseline}h700" stroke="${INK}" stroke-width="2"/>`;
}

export function sitePlan(beds: readonly string[], write: Lettering): string {
  const plot = (x: number, y: number, height: number, fill: string, name: string): string =>
    `<rect x="${x}" y="${y}" width="190" height="${height}" rx="6" fill="${fill}" stroke="${INK}" stroke-width="2"/>
    ${write(name, { x: x + 95, y: y + height / 2 + 8, size: 22, fill: INK, centered: true })}`;
  const plots = beds.map((name, index) =>
    plot(60 + (index % 2) * 215, 65 + Math.floor(index / 2) * 140, 115, "#cfe5c3", `${index + 1} ${name}`),
  );
  return `<rect width="800" height="600" fill="#fbfaf4"/>
    <rect x="30" y="35" width="740" height="455" fill="none" stroke="${INK}" stroke-width="3" stroke-dasharray="14 7"/>
    <rect x="487" y="37" width="42" height="460" fill="#e6dcc3"/>
    ${plots.join("")}${plot(550, 65, 150, "#e3c39d", "Gartenhaus")}${plot(550, 395, 65, "#d8cdb8", "Kompost")}
    <circle cx="645" cy="305" r="68" fill="#a9d19a" stroke="${INK}" stroke-width="2"/>
    ${write("Apfel", { x: 645, y: 313, size: 22, fill: INK, centered: true })}`;
}
