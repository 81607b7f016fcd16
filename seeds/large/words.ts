import type { Person } from "../content/contact.js";
import type { Mailbox } from "../content/mail.js";
import { pick } from "./variety.js";

// Nothing here begins with Z, which is kept for the items that must sort last.

export const TOPICS = [
  "Aussaat",
  "Bewässerung",
  "Bienenstock",
  "Ernte",
  "Frühbeet",
  "Geräteschuppen",
  "Heckenschnitt",
  "Kassenprüfung",
  "Kompost",
  "Newsletter",
  "Obstbäume",
  "Pacht",
  "Regentonne",
  "Seed swap",
  "Sommerfest",
  "Teich",
  "Volunteer day",
  "Werkzeug",
];

export const SENTENCES = [
  "Bitte Handschuhe mitbringen.",
  "Der Schlüssel liegt im Kasten.",
  "Bei Regen fällt es aus.",
  "Kosten: 12,50 € pro Person.",
  "Erst messen, dann bestellen.",
  "Offen sind noch Termin; Ort; Helfer.",
  "Die Liste hängt am Tor.",
  "Ask the neighbours first.",
  "Same as last year, but earlier.",
  "Alles gut angewachsen 🌱",
  "Rückfragen an Vorstand & Kasse.",
];

export const PLACES = ["Vereinshaus", "Parzelle 12", "Gewächshaus", "Am Tor, Nordseite", "Online"];

/** Each name with its spelling in an address. */
type Name = readonly [written: string, ascii: string];

const plain = (names: string): Name[] => names.split(" ").map((name) => [name, name.toLowerCase()]);

const GIVEN_NAMES: Name[] = [
  ...plain("Amir Berta Chidi Dana Emil Greta Hana Ivo Kenji Lotte Mina Noor Olga Paul Ravi Tilda Uwe Wanda"),
  ["Çağla", "cagla"],
  ["François", "francois"],
  ["Søren", "soeren"],
];

const FAMILY_NAMES: Name[] = [
  ...plain("Ahornfeld Birkenau Distelkamp Erlenbach Farnholt Ginsterberg Haselgrund Ilexmoor Kleewinkel"),
  ...plain("Lindenried Moosbrink Nesselhag Pappelrain Quittental Rosenwerth Tannhorst Ulmenried Weidenau"),
  ["Grünwinkel", "gruenwinkel"],
  ["O'Fernley", "ofernley"],
  ["van der Esch", "vanderesch"],
  ["Süßholz", "suessholz"],
];

const DOMAINS = ["example.com", "example.net", "example.org"];

/** Names recur, as they do in a real address book. Addresses do not. */
export function personAt(index: number): Person & { readonly emails: { readonly home: string } } {
  const [givenName, given] = pick(index, "given name", GIVEN_NAMES);
  const [familyName, family] = pick(index, "family name", FAMILY_NAMES);
  const home = `${given}.${family}.${index + 1}@${pick(index, "domain", DOMAINS)}`;
  return { givenName, familyName, emails: { home } };
}

/** The first people of the address book, who write the mails and attend the events. */
export const REGULARS: readonly Mailbox[] = Array.from({ length: 40 }, (_, index) => {
  const { givenName, familyName, emails } = personAt(index);
  return { name: `${givenName} ${familyName}`, address: emails.home };
});
