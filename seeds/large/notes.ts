import { edge, note, notebook } from "../builders.js";
import { formatInstant } from "../dates.js";
import type { SeedOf, SeedSet } from "../seed.js";
import { fill, pick, roll, serial } from "./variety.js";
import { SENTENCES, TOPICS } from "./words.js";

/** In every note, so that a search for it has more than 50 pages of 100. */
export const COMMON_WORD = "Gartenchronik";

const ROOT = "Großes Archiv";
const DIARY = `${ROOT}/Tagebuch`;
const SHELVES = TOPICS.slice(0, 12).map((topic) => `${ROOT}/${topic}`);

const FIRST_FILLER = Date.parse("2016-01-01T00:00:00Z");
const MINUTES_IN_ALL = 10 * 365 * 24 * 60;

const BODIES = SENTENCES.flatMap((sentence) => [
  `${COMMON_WORD}: ${sentence}\n`,
  `# ${COMMON_WORD}\n\n${sentence}\n`,
  `- [ ] ${sentence}\n- [x] In die ${COMMON_WORD} eintragen\n`,
]);

function landmark(id: string, title: string, created: string, where: string, marker: string): SeedOf<"note"> {
  const about = `${where} of the largest notebook, and of all notes with the word ${COMMON_WORD}`;
  return edge(note(id, DIARY, { about, marker, title, created, body: `${COMMON_WORD}: ${marker}\n` }));
}

// Whichever way a list is sorted, the middle one and one other lie past its first page.
const landmarks = [
  landmark(
    "large-oldest-note",
    "Zuallererst",
    "2012-04-01T09:00:00Z",
    "The oldest, and the last by title,",
    "Archivauerhahn",
  ),
  landmark(
    "large-newest-note",
    "Abschluss",
    "2026-06-30T09:00:00Z",
    "The newest, and the first by title,",
    "Neuzugangneuntoeter",
  ),
  landmark(
    "large-middle-note",
    "Mittendrin",
    "2021-01-01T09:00:30Z",
    "Past the 100th from either end, by date and by title,",
    "Mittelfeldmeise",
  ),
];

function filler(index: number): SeedOf<"note"> {
  return note(`large-note-${serial(index)}`, index % 3 === 0 ? DIARY : pick(index, "notebook", SHELVES), {
    about: "One of many notes",
    title: `${pick(index, "title", TOPICS)} ${index + 1}`,
    body: pick(index, "body", BODIES),
    created: formatInstant(FIRST_FILLER + roll(index, "created", MINUTES_IN_ALL) * 60_000),
    todo: roll(index, "to-do", 12) === 0 ? {} : undefined,
  });
}

export function notes(count: number): SeedSet {
  return {
    containers: count > 0 ? [ROOT, DIARY, ...SHELVES].map((path) => notebook(path)) : [],
    seeds: fill(count, landmarks, filler),
  };
}
