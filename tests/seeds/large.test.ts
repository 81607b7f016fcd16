import { describe, expect, test } from "vitest";
import { USUAL_COUNTS, type Counts } from "../../core/manifest/counts.js";
import { foldersAbove } from "../../core/support/paths.js";
import { catalogueOf } from "../support/catalogue.js";
import { COMMON_WORD } from "../../seeds/large/notes.js";
import type { Seed } from "../../seeds/seed.js";

const DATE = "2026-12-07";
const usual = catalogueOf(["large"], DATE);
const all = (count: number): Counts => ({
  events: count,
  calendars: count,
  contacts: count,
  folders: count,
  mails: count,
  notes: count,
});

const below = (path: string, { seeds } = usual) => seeds.filter((seed) => seed.path.startsWith(`${path}/`));
const pathsOf = (kind: string, { containers } = usual) =>
  containers.filter((container) => container.kind === kind).map(({ path }) => path);

function countsOf(catalogue: typeof usual): Counts {
  return {
    events: below("large-calendar", catalogue).length,
    calendars: pathsOf("calendar", catalogue).filter((path) => path.startsWith("large-small-")).length,
    contacts: below("large-contacts", catalogue).length,
    folders: pathsOf("folder", catalogue).filter((path) => path.startsWith("large/")).length,
    mails: below("mcp-test-large/INBOX", catalogue).length,
    notes: below("Großes Archiv", catalogue).length,
  };
}

const collator = new Intl.Collator("de");

/** The ids in the order of a field of the seed or of its `expect`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The fields differ from kind to kind.
function sorted(seeds: readonly Seed[], key: (fields: any) => string): string[] {
  return seeds
    .map((seed) => ({ id: seed.id, key: key({ ...seed.expect, ...seed }) }))
    .sort((a, b) => collator.compare(a.key, b.key))
    .map(({ id }) => id);
}

test("holds the usual counts", () => {
  expect(countsOf(usual)).toEqual(USUAL_COUNTS);
});

test.for([0, 1, 2, 3, 4, 5, 27, 60])("holds exactly %i of each, all in listed containers", (count) => {
  const catalogue = catalogueOf(["large"], DATE, all(count));
  expect(countsOf(catalogue)).toEqual(all(count));
  const listed = catalogue.containers.map(({ path }) => path);
  expect(listed).toEqual(expect.arrayContaining(["calendar-test", "contacts-test"]));
  const parents = [
    ...catalogue.seeds.map(({ path }) => path.replace(/(\/cur)?\/[^/]+$/, "")),
    ...pathsOf("folder", catalogue).flatMap((path) => foldersAbove(path)),
  ];
  expect(parents.filter((path) => !listed.includes(path))).toEqual([]);
});

test("keeps each item as it is when the counts grow", () => {
  const byId = new Map(usual.seeds.map((seed) => [seed.id, seed]));
  const fewer = catalogueOf(["large"], DATE, { ...all(120), calendars: 9 }).seeds;
  expect(fewer.map(({ id }) => byId.get(id))).toEqual(fewer);
});

test("marks only its landmarks, each with a word that is nowhere else in any preset", () => {
  const { seeds } = catalogueOf(["base", "quirks", "large"], DATE, all(300));
  const landmarks = usual.seeds.filter(({ marker }) => marker);
  expect(usual.seeds.filter(({ edge }) => edge)).toEqual(landmarks);
  expect(landmarks).toHaveLength(14);
  const texts = seeds.map(({ id, content }) => ({ id, text: JSON.stringify(content).toLowerCase() }));
  for (const { id, marker } of landmarks) {
    expect(marker).toMatch(/^[A-Za-z]{8,}$/);
    expect(texts.filter(({ text }) => text.includes(marker!.toLowerCase())).map(({ id }) => id)).toEqual([
      id,
    ]);
  }
});

test("has varied events, none of them in a named zone", () => {
  const events = usual.seeds.flatMap(({ expect }) => (expect.type === "event" ? [expect] : []));
  expect(new Set(events.map(({ timeZone }) => timeZone))).toEqual(new Set(["UTC", undefined]));
  expect(events.filter(({ occurrences }) => occurrences.length > 1).length).toBeGreaterThan(200);
  const distinct = new Set(events.map(({ summary, occurrences }) => summary + occurrences[0]!.start));
  expect(distinct.size).toBeGreaterThan(0.99 * events.length);
});

describe("a landmark lies where it says", () => {
  test("among the events", () => {
    const events = below("large-calendar");
    for (const field of ["uid", "path", "summary"])
      expect(sorted(events, (event) => event[field]).at(-1)).toBe("large-zz-event");
    expect(sorted(events, ({ occurrences }) => occurrences[0].start)[0]).toBe("large-earliest-event");
    expect(sorted(events, ({ occurrences }) => occurrences.at(-1).end).at(-1)).toBe("large-latest-event");
  });

  test("among the calendars", () => {
    const calendars = usual.containers.filter((container) => container.kind === "calendar");
    for (const field of ["path", "title"] as const) {
      const last = calendars.toSorted((a, b) => collator.compare(a[field], b[field])).at(-1)!;
      expect(below(last.path).map(({ id }) => id)).toEqual(["large-last-calendar-event"]);
    }
  });

  test("among the contacts", () => {
    const last = (field: string) => sorted(below("large-contacts"), (contact) => contact[field]).at(-1);
    expect(["uid", "path"].map(last)).toEqual(Array(2).fill("large-zz-contact"));
    expect(["fullName", "familyName"].map(last)).toEqual(Array(2).fill("large-by-name-contact"));
  });

  test("among the folders", () => {
    const folders = pathsOf("folder").sort(collator.compare);
    const deepest = folders.toSorted((a, b) => a.split("/").length - b.split("/").length).at(-1)!;
    expect(below(folders.at(-1)!).map(({ id }) => id)).toEqual(["large-last-folder-file"]);
    expect(below(deepest).map(({ id }) => id)).toEqual(["large-deepest-file"]);
    expect(folders.filter((path) => /^large\/wide\/[^/]+$/.test(path)).length).toBeGreaterThan(250);
  });

  test.for(["modified", "path"])("among the mails by %s", (field) => {
    const mails = below("mcp-test-large");
    const ids = sorted(mails, (mail) => mail[field]);
    const broken = mails.filter(({ expect }) => expect.mayRefuse).map(({ id }) => id);
    const at = ids.indexOf("large-behind-broken-mail");
    expect([ids[0], ids.at(-1)]).toEqual(["large-oldest-mail", "large-newest-mail"]);
    expect(broken).toEqual(expect.arrayContaining([ids[at - 1], ids[at + 1]]));
    expect(Math.min(at, ids.length - at)).toBeGreaterThan(1000);
    expect(broken.length).toBeGreaterThan(40);
  });

  test("among the notes, which all share a word", () => {
    const notes = below("Großes Archiv");
    expect(notes.filter(({ content }) => !JSON.stringify(content).includes(COMMON_WORD))).toEqual([]);
    for (const among of [notes, below("Großes Archiv/Tagebuch")]) {
      const byDate = sorted(among, ({ modified }) => modified);
      const byTitle = sorted(among, ({ title }) => title).reverse();
      for (const ids of [byDate, byTitle]) {
        const at = ids.indexOf("large-middle-note");
        expect([ids[0], ids.at(-1)]).toEqual(["large-oldest-note", "large-newest-note"]);
        expect(Math.min(at, ids.length - at)).toBeGreaterThan(100);
      }
    }
  });
});
