import type { Preset } from "../../seed.js";

export const fileQuirks: Preset = () => ({ containers: [], seeds: [] });
