import type { Sharp } from "sharp";
import type { Orientation } from "../../seeds/content/image.js";

/** What undoes each tag: a mirror from left to right, then a clockwise turn. */
const STORED: Record<Orientation, { readonly mirror: boolean; readonly degrees: number }> = {
  2: { mirror: true, degrees: 0 },
  3: { mirror: false, degrees: 180 },
  4: { mirror: true, degrees: 180 },
  5: { mirror: true, degrees: 270 },
  6: { mirror: false, degrees: 270 },
  7: { mirror: true, degrees: 90 },
  8: { mirror: false, degrees: 90 },
};

/** Stores an upright picture as a camera does that was held another way. */
export function disorient(upright: Sharp, orientation: Orientation | undefined): Sharp {
  if (orientation === undefined) return upright;
  const { mirror, degrees } = STORED[orientation];
  return upright.flop(mirror).rotate(degrees).withMetadata({ orientation });
}
