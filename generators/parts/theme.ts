/** The colours of every document and drawing, as RRGGBB. */
export const THEME = {
  accent: "2F6B47",
  tint: "E8F1EA",
  ink: "1F2A24",
  muted: "66736B",
  rule: "C5D2C9",
  sun: "F2B632",
} as const;
