import { ADDRESS_BOOK, CALENDAR } from "../../core/manifest/home.js";
import { reservedAddress } from "../../core/manifest/reserved-address.js";
import type { EventContent, TaskContent } from "../content/calendar.js";
import type { ContactContent } from "../content/contact.js";
import { expectationOf } from "../content/index.js";
import type { Mailbox } from "../content/mail.js";
import type { Zone } from "../dates.js";
import type { ContainerSeed, SeedOf } from "../seed.js";
import { uidOf, type Fields, type Label } from "./label.js";

export { ADDRESS_BOOK, CALENDAR };
export const HOME_ZONE: Zone = "Europe/Berlin";

/** The connection names these two, so they are there whatever the presets. */
export const HOME_COLLECTIONS: readonly ContainerSeed[] = [
  {
    kind: "calendar",
    path: CALENDAR,
    title: "Testkalender",
    description: "Termine und Aufgaben",
    color: "#2f7d4fff",
    components: ["VEVENT", "VTODO"],
  },
  {
    kind: "addressbook",
    path: ADDRESS_BOOK,
    title: "Testkontakte",
    description: "Verein, Handwerk und Freunde",
  },
];

type DavSeed = Omit<SeedOf<"event">, "kind">;

function davSeed(id: string, label: Label, content: EventContent | TaskContent | ContactContent): DavSeed {
  const { uid } = content;
  const place =
    content.format === "contact"
      ? { path: `${ADDRESS_BOOK}/${uid}.vcf`, mediaType: "text/vcard" }
      : { path: `${CALENDAR}/${uid}.ics`, mediaType: "text/calendar" };
  return { id, ...label, ...place, uid, content, expect: expectationOf(content) };
}

function unreachable<M extends Mailbox>(person: M): M {
  return { ...person, address: reservedAddress(person.address) };
}

export function event(id: string, fields: Fields<EventContent> & { readonly zone?: Zone }): SeedOf<"event"> {
  const { about, marker, zone = HOME_ZONE, ...rest } = fields;
  if (rest.organizer) rest.organizer = unreachable(rest.organizer);
  if (rest.attendees) rest.attendees = rest.attendees.map(unreachable);
  return {
    kind: "event",
    ...davSeed(id, { about, marker }, { format: "event", uid: uidOf(id), zone, ...rest }),
  };
}

export function task(id: string, fields: Fields<TaskContent> & { readonly zone?: Zone }): SeedOf<"task"> {
  const { about, marker, zone = HOME_ZONE, ...rest } = fields;
  return {
    kind: "task",
    ...davSeed(id, { about, marker }, { format: "task", uid: uidOf(id), zone, ...rest }),
  };
}

export function contact(id: string, { about, marker, ...rest }: Fields<ContactContent>): SeedOf<"contact"> {
  return {
    kind: "contact",
    ...davSeed(id, { about, marker }, { format: "contact", uid: uidOf(id), ...rest }),
  };
}

/** The same item in another calendar or address book. */
export function inCollection<S extends SeedOf<"event" | "task" | "contact">>(collection: string, seed: S): S {
  return { ...seed, path: collection + seed.path.slice(seed.path.indexOf("/")) };
}
