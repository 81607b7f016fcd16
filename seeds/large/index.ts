import { HOME_COLLECTIONS } from "../builders.js";
import type { Preset } from "../seed.js";
import { largeCalendar, smallCalendars } from "./calendars.js";
import { contacts } from "./contacts.js";
import { folders } from "./folders.js";
import { mails } from "./mails.js";
import { notes } from "./notes.js";

/** Much filler, and a few marked items where a scan that is capped or ends early misses them. */
export const large: Preset = (referenceDate, counts) => {
  const parts = [
    folders(counts.folders),
    mails(counts.mails),
    largeCalendar(referenceDate, counts.events),
    ...smallCalendars(referenceDate, counts.calendars),
    contacts(counts.contacts),
    notes(counts.notes),
  ];
  return {
    containers: [...HOME_COLLECTIONS, ...parts.flatMap(({ containers }) => containers)],
    seeds: parts.flatMap(({ seeds }) => seeds),
  };
};
