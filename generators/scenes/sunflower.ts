import { THEME } from "../parts/theme.js";

const PETALS = 14;

function petals(fill: string, turn: number): string {
  const petal = (_: unknown, index: number): string =>
    `<path d="M0-60q52-70 0-145q-52 75 0 145" transform="rotate(${(((index + turn) * 360) / PETALS).toFixed(1)})"/>`;
  return `<g fill="${fill}">${Array.from({ length: PETALS }, petal).join("")}</g>`;
}

/** In the middle of a canvas of 800 by 600, so that it can be cropped to an upright shape. */
export function sunflower(): string {
  return `<rect width="800" height="600" fill="#cfe8f5"/>
    <path d="M400 260v340" stroke="#${THEME.accent}" stroke-width="20"/>
    <path d="M400 540q30-90 150-80q-30 90-150 80q-120 10-150-80q120-10 150 80" fill="#4c9a55"/>
    <g transform="translate(400 245)">${petals("#e09a1b", 0.5)}${petals(`#${THEME.sun}`, 0)}
    <circle r="82" fill="#5a3a1e"/>
    <g fill="none" stroke="#8a5c2e" stroke-width="9" stroke-linecap="round" stroke-dasharray="0 18">
    <circle r="63"/><circle r="43"/><circle r="23"/></g></g>`;
}
