import { HOME_COLLECTIONS } from "../builders.js";
import type { Preset, Seed } from "../seed.js";
import { fileQuirks } from "./files/index.js";
import { noteQuirks } from "./notes/index.js";
import { personalQuirks } from "./personal/index.js";
import { RIGHT_CLIENTS } from "./right-clients.js";

/** Data that has broken real clients. */
export const quirks: Preset = (referenceDate, counts) => {
  const parts = [fileQuirks, personalQuirks, noteQuirks].map((part) => part(referenceDate, counts));
  return {
    containers: [...HOME_COLLECTIONS, ...parts.flatMap(({ containers }) => containers)],
    seeds: parts.flatMap(({ seeds }) => seeds).map(withRightClient),
  };
};

function withRightClient(seed: Seed): Seed {
  const behaviour = RIGHT_CLIENTS[seed.quirk ?? ""];
  return behaviour === undefined ? seed : { ...seed, rightClient: `A right client ${behaviour}.` };
}
