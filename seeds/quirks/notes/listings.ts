// Notes that are ordinary in themselves, and go missing or get mixed up in a listing.
import { note, quirk } from "../../builders.js";
import { lines } from "../../content/plain.js";
import type { SeedOf } from "../../seed.js";
import { CLUB, CLUB_ARCHIVE, HOME, HOME_ARCHIVE, RAIN_LOG } from "./notebooks.js";

/** More than a page lies on either side of the marked note, so no direction of sorting brings it forward. */
const ON_EITHER_SIDE = 105;

function rainDay(day: number): { title: string; created: string } {
  const created = new Date(Date.UTC(2025, 5, 15 + day, 7)).toISOString().replace(".000", "");
  return { title: `Rain gauge ${created.slice(0, 10)}`, created };
}

function rainDays(side: "earlier" | "later"): SeedOf<"note">[] {
  return Array.from({ length: ON_EITHER_SIDE }, (_, index) => {
    const seed = note(`more-than-one-page-${side}-${index + 1}`, RAIN_LOG, {
      about: "One of the notes that fill the pages around the marked one",
      ...rainDay(side === "earlier" ? index - ON_EITHER_SIDE : index + 1),
      body: lines(`${(index * 7) % 23} mm since yesterday.`),
    });
    // A listing by id has the marked note in its middle too.
    return { ...seed, uid: (side === "earlier" ? "00" : "ff") + seed.uid.slice(2) };
  });
}

const MINUTES = [
  ["notes-share-title", "Agendaavocet", "The gate gets a new lock."],
  ["notes-share-title-second", "Quorumquail", "The hedge stays as it is."],
  ["notes-share-title-third", "Ballotbunting", "Dues rise to 48 euros."],
] as const;

export const listings = [
  ...quirk(
    "more-than-one-page",
    "https://github.com/marph91/joppy/issues/1",
    ...rainDays("earlier"),
    note("more-than-one-page", RAIN_LOG, {
      about: "A note that is never on the first page of its notebook, whether sorted by title, time or id",
      marker: "Pagepetrel",
      ...rainDay(0),
      body: lines("61 mm since yesterday. The storm Pagepetrel filled the gauge."),
      expect: { notebookSize: 2 * ON_EITHER_SIDE + 1 },
    }),
    ...rainDays("later"),
  ),
  ...quirk(
    "notebooks-share-name",
    "https://github.com/alondmnt/joplin-mcp/issues/10",
    note("notebooks-share-name", CLUB_ARCHIVE, {
      about: 'A note in one of two notebooks called "Archive", which have different parents',
      marker: "Charterchough",
      title: "Statutes of 1998",
      created: "2025-02-03T18:00:00Z",
      body: lines("The signed copy is in the binder Charterchough."),
      expect: { notebookSize: 1, notebookNamesakes: [HOME_ARCHIVE] },
    }),
    note("notebooks-share-name-other", HOME_ARCHIVE, {
      about: 'The note in the other notebook called "Archive"',
      marker: "Leaselinnet",
      title: "The old flat",
      created: "2025-02-04T18:00:00Z",
      body: lines("The deposit came back under the reference Leaselinnet."),
      expect: { notebookSize: 1, notebookNamesakes: [CLUB_ARCHIVE] },
    }),
  ),
  ...quirk(
    "notes-share-title",
    "https://github.com/luxi78/joplin2obsidian/issues/20",
    ...MINUTES.map(([id, marker, decision], index) =>
      note(id, CLUB, {
        about: "One of three notes in a notebook that have the same title and different bodies",
        marker,
        title: "Board meeting",
        created: `2025-0${index + 3}-10T19:00:00Z`,
        body: lines(`Motion ${marker}: ${decision}`),
        expect: { namesakes: MINUTES.map(([other]) => other).filter((other) => other !== id) },
      }),
    ),
  ),
  ...quirk(
    "trashed-note",
    "https://github.com/alondmnt/joplin-mcp/issues/20",
    note("trashed-note", HOME, {
      about: "A note in the trash, which still names its notebook and can still be read by its id",
      marker: "Binbittern",
      title: "Paint for the kitchen, first idea",
      created: "2025-08-02T10:00:00Z",
      trashed: "2025-08-09T16:30:00Z",
      body: lines("The shade Binbittern, two coats."),
      expect: { unlisted: true, mayRefuse: "The note is in the trash" },
    }),
    note("trashed-note-neighbour", HOME, {
      about: "The only note that is listed in the notebook of the trashed one",
      marker: "Keeperkestrel",
      title: "Paint for the kitchen",
      created: "2025-08-09T16:25:00Z",
      body: lines("The shade Keeperkestrel, one coat."),
      expect: { notebookSize: 1 },
    }),
  ),
];
