import type { Preset } from "../../seed.js";

export const personalQuirks: Preset = () => ({ containers: [], seeds: [] });
