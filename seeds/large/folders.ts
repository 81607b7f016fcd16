import { edge, file } from "../builders.js";
import { text } from "../content/plain.js";
import type { Seed, SeedSet } from "../seed.js";
import { fill, pick, serial } from "./variety.js";
import { SENTENCES, TOPICS } from "./words.js";

const ROOT = "large";
const WIDE = `${ROOT}/wide`;
const LAST = `${WIDE}/Zuletzt`;
const TREE = `${ROOT}/tree`;
const CHAIN_LENGTH = 24;
const BRANCHES = 3;
/** No multiple of five, so that files fall in the tree and in the wide folder. */
const FOLDERS_PER_FILE = 16;

const CHAIN = Array.from({ length: CHAIN_LENGTH }, (_, depth) =>
  [ROOT, "deep", ...Array.from({ length: depth }, (_, level) => serial(level, 2))].join("/"),
);

/** The tree grows level by level, so a parent always has a lower number than its children. */
function treeFolder(number: number): string {
  if (number === 0) return TREE;
  const parent = treeFolder(Math.floor((number - 1) / BRANCHES));
  return `${parent}/${pick(number, "branch", TOPICS)} ${number}`;
}

/** Three in five lie side by side. */
function fillerFolder(index: number): string {
  const place = index % 5;
  if (place < 2) return treeFolder(2 * Math.floor(index / 5) + place);
  return `${WIDE}/${pick(index, "folder", TOPICS)} ${serial(index)}`;
}

function landmark(id: string, folder: string, about: string, marker: string): Seed {
  return edge(file(id, `${folder}/fund.txt`, { about, marker, content: text(`Gefunden: ${marker}`) }));
}

/** `count` is that of the folders below `large/`. */
export function folders(count: number): SeedSet {
  const fixed = [WIDE, LAST, ...CHAIN];
  const paths = fill(count, fixed, fillerFolder);
  const seeds: Seed[] = [];
  if (paths.includes(LAST)) {
    const about = "In the last folder by name, at the end of the widest listing";
    seeds.push(landmark("large-last-folder-file", LAST, about, "Randlagereiher"));
  }
  const deepest = CHAIN.findLast((path) => paths.includes(path));
  if (deepest !== undefined) {
    const about = `In the deepest folder, ${deepest.split("/").length} levels down`;
    seeds.push(landmark("large-deepest-file", deepest, about, "Tiefseetaucher"));
  }
  for (const [index, path] of paths.slice(fixed.length).entries()) {
    if (index % FOLDERS_PER_FILE > 0) continue;
    const content = text(pick(index, "text", SENTENCES));
    seeds.push(
      file(`large-file-${serial(index)}`, `${path}/notiz.txt`, { about: "One of many files", content }),
    );
  }
  return { containers: (count > 0 ? [ROOT, ...paths] : []).map((path) => ({ kind: "folder", path })), seeds };
}
