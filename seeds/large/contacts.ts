import { contact, edge, inCollection } from "../builders.js";
import type { Person } from "../content/contact.js";
import { addDays } from "../dates.js";
import type { SeedOf, SeedSet } from "../seed.js";
import { fill, pick, roll, serial } from "./variety.js";
import { personAt, SENTENCES } from "./words.js";

const ADDRESS_BOOK = "large-contacts";

const DETAILS: Partial<Person>[] = [
  {},
  {},
  { organization: "Baumschule Wurzelwerk", jobTitle: "Verkauf" },
  { organization: "Saat & Sense GmbH" },
  { organization: "Riverside Allotments", jobTitle: "Treasurer" },
  { prefix: "Dr." },
  { address: { street: "Beetweg 3", postalCode: "50999", city: "Köln", country: "Deutschland" } },
  { address: { street: "Laubengasse 21", postalCode: "8010", city: "Graz", country: "Österreich" } },
];

// From a block that the regulator keeps free for fiction.
const PHONES = Array.from({ length: 999 }, (_, index) => ({ home: `+49 221 4710${serial(index, 3)}` }));

const landmarks = [
  contact("large-zz-contact", {
    about: "The last of the large address book by UID and file name, but not by name",
    marker: "Kartenendekauz",
    givenName: "Mara",
    familyName: "Mittelbeet",
    emails: { home: "mara.mittelbeet@example.org" },
    note: "Hat den Schlüssel zum Schrank Kartenendekauz.",
  }),
  contact("large-by-name-contact", {
    about: "The last of the large address book by given name and by family name",
    marker: "Alphabetzeisig",
    givenName: "Zora",
    familyName: "Zypressenhain",
    emails: { home: "zora.zypressenhain@example.org" },
    note: "Pflegt das Beet Alphabetzeisig.",
  }),
].map(edge);

function filler(index: number): SeedOf<"contact"> {
  return contact(`large-contact-${serial(index)}`, {
    about: "One of many contacts",
    ...personAt(index),
    ...pick(index, "details", DETAILS),
    ...(roll(index, "has a phone", 3) > 0 && { phones: pick(index, "phone", PHONES) }),
    ...(roll(index, "has a birthday", 5) === 0 && {
      birthday: addDays("1945-01-01", roll(index, "birthday", 22_000)),
    }),
    note: pick(index, "note", SENTENCES),
  });
}

export function contacts(count: number): SeedSet {
  const book = { path: ADDRESS_BOOK, title: "Großes Adressbuch", description: "Alle, die je dabei waren" };
  return {
    containers: count > 0 ? [{ kind: "addressbook", ...book }] : [],
    seeds: fill(count, landmarks, filler).map((seed) => inCollection(ADDRESS_BOOK, seed)),
  };
}
