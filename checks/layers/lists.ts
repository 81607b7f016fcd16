import { posix } from "node:path";
import type { Item } from "../../core/manifest/schema.js";
import { Failure } from "../verdict.js";
import type { Check } from "./check.js";
import { mayBeHidden } from "./chosen.js";
import { requireReach } from "../mapping/collections.js";
import type { Connector } from "../client/connector.js";
import { saysCut } from "../judges/cuts.js";
import { forbidStackTrace } from "../judges/items.js";
import { coveredWith, placeValuesOf, scopeKeyOf } from "./scopes.js";
import { folderOf, isEdge, operationOf, placeOf, subjectOf, type Subject } from "../mapping/subjects.js";
import { some } from "../text.js";
import type { Trial } from "../client/trial.js";
import { askForAll, cutVerdict, judgeShown, listingOf, requireAllOrNotice, requireAnswer } from "./asking.js";
import { readSample } from "./sample.js";

const AMBIGUOUS = /ambiguous|(several|multiple|more than one) \w+/i;

/** One for each quirk, and for the other items one for each preset in each place that the mapping tells apart. */
export function listChecks(connector: Connector, subject: Subject, items: readonly Item[]): Check[] {
  const operation = operationOf(subject, "list");
  if (!connector.maps(operation)) return [];
  const firsts = new Map<string, Item>();
  for (const item of items) {
    const group = item.quirk && item.marker ? item.id : (item.quirk ?? item.preset);
    const key = `${group} ${scopeKeyOf(connector, operation, item)}`;
    const isCovered =
      !item.marker && item.quirk && items.some((one) => one.marker && one.quirk === item.quirk);
    if (!firsts.has(key) && !isCovered) firsts.set(key, item);
  }
  return [...firsts.values()].map((item) => ({
    id: `${operation}/${item.id}`,
    run: (trial) => list(trial, item),
  }));
}

/** The whole folder, notebook or collection that the item is in. */
async function list(trial: Trial, item: Item): Promise<string> {
  const { connector } = trial;
  const operation = operationOf(subjectOf(item), "list");
  requireReach(connector, operation, item);
  const covered = coveredWith(connector, operation, item);
  const folders = item.kind === "file" ? connector.setting.manifest.containers("folder").length : 0;
  const reply = await askForAll(
    trial,
    operation,
    placeValuesOf(connector.setting, item),
    covered.length + folders,
  );
  const listing = listingOf(connector, operation, reply);
  const places = new Set(covered.map(placeOf));
  const isAmbiguous = places.size > 1 && connector.uses(operation, "notebook.title");
  if (isAmbiguous && (reply.refusal ?? AMBIGUOUS.test(reply.withoutEchoes()))) {
    forbidStackTrace(reply);
    return "It says that the notebook's title is ambiguous.";
  }
  requireAnswer(reply, operation);

  // A list of a folder or a notebook may go on into those below it.
  const isBelow = (place: string): boolean =>
    [...places].some((one) => one === "" || place.startsWith(`${one}/`));
  const below = [...listing.census.places].flatMap(([place, all]) =>
    !places.has(place) && isBelow(place) ? all : [],
  );
  listing.forbidBeyond([...covered, ...below]);

  const wanted = covered.filter((one) => !mayBeHidden(one) && belongsWith(item, one));
  if (wanted.length === 0) await readSample(trial, subjectOf(item), "list");
  const isCut = requireAllOrNotice(connector, operation, listing, { wanted, covered });
  for (const one of item.quirk ? [item] : wanted.filter(({ marker }) => marker))
    judgeShown(connector, listing, one);
  if (item.kind === "file" && isEdge(item) && connector.uses(operation, "path"))
    await listParent(trial, item);
  if (isCut && !listing.shows(item)) return cutVerdict(item);
  return `${listing.among(covered).length} of ${covered.length} items${isCut ? ", and says so" : ""}.`;
}

/** A client gets to a file by way of its folder, which may have an odd name or many others beside it. */
async function listParent(trial: Trial, item: Item): Promise<void> {
  const { setting, config } = trial.connector;
  const [own, path] = [placeOf(item), folderOf(placeOf(item))];
  if (own === "") return;
  const beside = setting.manifest.containers("folder").filter((one) => folderOf(one.path) === path);
  const reply = requireAnswer(await askForAll(trial, "files.list", { path }, beside.length), "files.list");
  const missing = beside
    .filter((one) => one.path === own || (!item.quirk && one.preset === item.preset))
    .map((one) => posix.basename(one.path))
    .filter((name) => !reply.text.includes(name));
  if (missing.length > 0 && !saysCut(reply, config.capText, () => false))
    throw new Failure(
      `The list of "${path}" lacks the folder ${some(missing)}, and does not say that it was cut.`,
      "Each folder under its exact name, or a notice that fits `capText`",
      reply,
    ).because("files.list leaves folders out or changes their names, and does not say so.");
}

/** So that a quirk fails only the checks that bear its name. */
function belongsWith(item: Item, other: Item): boolean {
  if (other.quirk !== undefined) return other.quirk === item.quirk;
  return other.preset === item.preset && (isEdge(item) || !isEdge(other));
}
