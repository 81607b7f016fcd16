// Apart from the seeds, so that naming the presets loads none of them.
export const PRESETS = ["base", "quirks", "large"] as const;

export type PresetName = (typeof PRESETS)[number];
