// The seeded items on which reads are tried.
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item } from "../../core/manifest/schema.js";
import { DAY_MS, msOf } from "../judges/stamps.js";
import { mayBeHidden } from "../layers/chosen.js";
import { placeValuesOf } from "../layers/scopes.js";
import type { Setting } from "../mapping/setting.js";
import { itemsOf, placeOf, type Subject } from "../mapping/subjects.js";
import type { Goal } from "./forms.js";

const MOST_PLACES = 3;
/** A check asks for half a year around the reference date, and the draft has to last while that date moves. */
const DAYS_BACK = 400;
const DAYS_AHEAD = 800;

/** Items with a marker that no correct server hides, the least odd first. */
export function plainItemsOf(manifest: Manifest, subject: Subject): Item[] {
  const oddity = ({ edge, quirk, expect, size }: Item): number =>
    [edge, quirk, expect.absent, expect.mayRefuse, size > 4096].filter(Boolean).length;
  return itemsOf(manifest, subject)
    .filter((item) => item.marker && !mayBeHidden(item))
    .sort((a, b) => oddity(a) - oddity(b));
}

/** One item, and then others from places whose name, title and path differ, which tell those apart. */
export function samplesOf(setting: Setting, subject: Subject): Item[] {
  const items = plainItemsOf(setting.manifest, subject);
  if (subject === "files") return items.filter(({ mediaType }) => mediaType === "text/plain").slice(0, 1);
  const [first, ...others] = items.filter(
    (item, index) => items.findIndex((one) => placeOf(one) === placeOf(item)) === index,
  );
  const variety = (item: Item): number => new Set(Object.values(placeValuesOf(setting, item))).size;
  return first ? [first, ...others.sort((a, b) => variety(b) - variety(a))].slice(0, MOST_PLACES) : [];
}

/** For a window in days from today. */
export function reachOf(manifest: Manifest): Goal["reach"] {
  const ahead = Math.round((msOf(manifest.referenceDate) - Date.now()) / DAY_MS / 100) * 100;
  return { daysBack: DAYS_BACK + Math.max(0, -ahead), daysAhead: DAYS_AHEAD + Math.max(0, ahead) };
}
