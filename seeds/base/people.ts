import { OWNER } from "../../core/manifest/home.js";
import { fullNameOf, type Person } from "../content/contact.js";
import type { Mailbox } from "../content/mail.js";

// Everyone is invented. The phone numbers are from the blocks that regulators keep free for fiction.

export const CLUB = "Gemeinschaftsgarten Amselgrund e. V.";

/** The account's owner. She chairs a community garden that has put solar panels on its shed. */
export const johanna = {
  givenName: "Johanna",
  familyName: "Brückner",
  emails: { home: OWNER.address },
  phones: { cell: "+49 171 3920012" },
  organization: CLUB,
  jobTitle: "Vorsitzende",
  address: { street: "Am Amselgrund 7", postalCode: "50999", city: "Köln", country: "Deutschland" },
} satisfies Person;

export const max = {
  givenName: "Max",
  familyName: "Mustermann",
  emails: { home: "max.mustermann@example.com", work: "kasse@amselgrund.example" },
  phones: { home: "+49 221 4710101", cell: "+49 171 3920034" },
  organization: CLUB,
  jobTitle: "Kassenwart",
  address: { street: "Musterstraße 1", postalCode: "50999", city: "Köln", country: "Deutschland" },
  birthday: "1978-08-12",
} satisfies Person;

export const joerg = {
  givenName: "Jörg",
  familyName: "Müller",
  emails: { work: "joerg.mueller@mueller-solar.example" },
  phones: { work: "+49 221 4710420" },
  organization: "Müller & Söhne Sonnendach GmbH",
  jobTitle: "Elektromeister",
  address: { street: "Gießereistraße 12", postalCode: "51063", city: "Köln", country: "Deutschland" },
} satisfies Person;

export const ayse = {
  givenName: "Ayşe",
  familyName: "Yıldırım",
  emails: { home: "ayse.yildirim@example.net" },
  phones: { cell: "+49 171 3920056" },
  birthday: "1992-02-29",
} satisfies Person;

export const priya = {
  givenName: "Priya",
  familyName: "O'Connell",
  emails: { work: "priya@rooftop-commons.example" },
  phones: { work: "+1 212 555 0142" },
  organization: "Larkspur Rooftop Commons, Inc.",
  jobTitle: "Program Director",
  address: { street: "48 Larkspur Lane, Suite 3", postalCode: "10027", city: "New York", country: "USA" },
} satisfies Person;

export const henrike = {
  prefix: "Dr.",
  givenName: "Henrike",
  familyName: "von Weißdorn",
  emails: { work: "praxis@weissdorn-zahn.example" },
  phones: { work: "+49 221 4710777" },
  organization: "Zahnarztpraxis von Weißdorn",
} satisfies Person;

export const tomasz = {
  givenName: "Tomasz",
  familyName: "Wróblewski",
  emails: { home: "tomasz@example.net" },
} satisfies Person;

export function mailboxOf(person: Person): Mailbox {
  return { name: fullNameOf(person), address: person.emails.home ?? person.emails.work ?? "" };
}
