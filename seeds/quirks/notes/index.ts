import type { Preset } from "../../seed.js";

export const noteQuirks: Preset = () => ({ containers: [], seeds: [] });
