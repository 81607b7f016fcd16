import type { Manifest } from "../../core/manifest/manifest.js";
import { SCRATCH_FOLDER } from "./folder.js";
import { mailboxOf, scratchPathOf } from "./maildir.js";
import { MAKESHIFT_NOTEBOOK } from "./makeshift.js";
import type { Fields } from "./adapter.js";
import type { Subject } from "../mapping/subjects.js";

/** After the seeded single events, and still inside a client's search window. */
const SCRATCH_DAY = 25;

function scratchDayOf({ referenceDate }: Manifest): string {
  const day = new Date(referenceDate);
  day.setUTCDate(day.getUTCDate() + SCRATCH_DAY);
  return day.toISOString().slice(0, 10);
}

/** The day of a draft's times. */
export function scratchWindowOf(manifest: Manifest): { start: string; end: string } {
  const day = scratchDayOf(manifest);
  return { start: `${day}T00:00:00Z`, end: `${day}T23:59:59Z` };
}

/** Calls name the marker, so the proof is a second word that no call holds. A listing shows it too. */
export function proofDraftOf(subject: Subject, manifest: Manifest, marker: string, proof: string): Fields {
  const draft = draftOf(subject, manifest, marker, proof);
  return subject === "contacts" ? { ...draft, name: `${proof} ${marker}`, givenName: proof } : draft;
}

/** A new item with the marker in its title, and `text` where it has room for free text. */
export function draftOf(
  subject: Subject,
  manifest: Manifest,
  marker: string,
  text = "made by a check",
): Fields {
  const day = scratchDayOf(manifest);
  const title = `Scratch ${marker} ${text.slice(0, 60).replace(/\s+/g, " ")}`.trim();
  const body = `Body ${marker} ${text}`;
  switch (subject) {
    case "events":
      return {
        title,
        description: body,
        location: "Room 1",
        start: `${day}T10:00:00Z`,
        end: `${day}T11:00:00Z`,
      };
    case "tasks":
      return { title, description: body, due: `${day}T10:00:00Z` };
    case "contacts":
      return {
        name: `Scratch ${marker}`,
        givenName: "Scratch",
        familyName: marker,
        email: `${marker.toLowerCase()}@mcptest.example`,
        phone: "+12025550142",
        organization: "Scratch Works",
        note: body,
      };
    case "files":
      return {
        path: `${SCRATCH_FOLDER}/${marker}.txt`,
        folder: SCRATCH_FOLDER,
        name: `${marker}.txt`,
        content: body,
      };
    case "notes": {
      const [notebook = MAKESHIFT_NOTEBOOK] = manifest.containers("notebook");
      return {
        title,
        body,
        "notebook.id": notebook.uid,
        "notebook.title": notebook.title,
        "notebook.path": notebook.path,
      };
    }
    case "mail":
      return { title, body, ...mailboxOf({ path: scratchPathOf(manifest) }) };
  }
}

/** Another value for each field that an update can set, times aside. */
export function changesOf(subject: Subject, marker: string): Fields {
  const text = `Changed ${marker}`;
  if (subject === "contacts")
    return {
      name: text,
      givenName: "Changed",
      familyName: marker,
      email: "changed@mcptest.example",
      phone: "+12025550199",
      organization: "Changed Works",
      note: text,
    };
  return { title: text, description: text, location: "Room 2", body: text, content: text };
}

/** A draft's times, ten hours on. */
export function laterTimes({ start = "", end = "", due = "" }: Fields): Fields {
  const later = (time: string): string => time.replace("T1", "T2");
  return { start: later(start), end: later(end), due: later(due) };
}
