import { edge, HOME_COLLECTIONS } from "../builders.js";
import type { Preset, Seed } from "../seed.js";
import * as archives from "./archives.js";
import { calendar } from "./calendar.js";
import { contacts } from "./contacts.js";
import * as documents from "./documents.js";
import * as edgeCases from "./edge-cases.js";
import * as images from "./images.js";
import { INBOX, mails, SENT } from "./mails.js";
import { notebooks, notes } from "./notes.js";
import * as office from "./office.js";
import * as sounds from "./sounds.js";
import * as texts from "./texts.js";

// Every export of these modules is a file, so a new one needs no second entry here.
const files = [images, sounds, documents, office, texts, archives]
  .flatMap((module) => Object.values<Seed>(module))
  .concat(Object.values<Seed>(edgeCases).map(edge))
  .sort((a, b) => (a.path < b.path ? -1 : 1));

/** One clean sample of everything, and the edge cases that every client meets. */
export const base: Preset = (referenceDate) => ({
  containers: [
    { kind: "mailbox", path: "mcp-test-empty/INBOX" },
    { kind: "mailbox", path: INBOX },
    { kind: "mailbox", path: SENT },
    ...HOME_COLLECTIONS,
    ...notebooks,
  ],
  seeds: [...files, ...mails, ...calendar(referenceDate), ...contacts, ...notes],
});
