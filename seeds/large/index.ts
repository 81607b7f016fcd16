import type { Preset } from "../seed.js";

export const large: Preset = () => ({ containers: [], seeds: [] });
