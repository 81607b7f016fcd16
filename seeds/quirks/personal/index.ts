import type { Preset } from "../../seed.js";
import { calendarEntries, namesakeCollections } from "./calendar-entries.js";
import { calendarSeries } from "./calendar-series.js";
import { calendarZones } from "./calendar-zones.js";
import { contactKinds } from "./contact-kinds.js";
import { contactValues } from "./contact-values.js";
import { mailAttachments } from "./mail-attachments.js";
import { mailBodies } from "./mail-bodies.js";
import { mailCharsets } from "./mail-charsets.js";
import { mailboxes, mailFolders } from "./mail-folders.js";
import { mailHeaders } from "./mail-headers.js";
import { clockOf } from "./odd-entry.js";

/** Odd mails, calendar entries and contacts. */
export const personalQuirks: Preset = (referenceDate) => {
  const clock = clockOf(referenceDate);
  return {
    containers: [...mailboxes, ...namesakeCollections],
    seeds: [
      ...[mailCharsets, mailHeaders, mailBodies, mailAttachments, mailFolders],
      ...[calendarSeries(clock), calendarZones(clock), calendarEntries(clock)],
      ...[contactKinds, contactValues],
    ].flat(),
  };
};
