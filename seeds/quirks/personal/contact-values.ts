import { shed } from "../../base/pictures.js";
import { quirk } from "../../builders.js";
import type { Seed } from "../../seed.js";
import { asFile } from "./as-file.js";
import { oddCard } from "./odd-card.js";

/** How every JPEG starts in base64. */
const JPEG_IN_BASE64 = "/9j/";

const home = { street: "Drosselweg 4", postalCode: "50997", city: "Köln", country: "Deutschland" };
const work = { street: "Werftstraße 90", postalCode: "53117", city: "Bonn", country: "Deutschland" };

export const contactValues = [
  ...quirk(
    "birthday-without-year",
    "https://github.com/lucc/khard/issues/134",
    oddCard("birthday-without-year", {
      about: "A birthday of month and day, in the form of vCard 4.0",
      marker: "Jahrlosjungfisch",
      version: "4.0",
      name: ["Ottilie", "Sandkuhl"],
      written: ["BDAY:--0412"],
      expect: { birthdayWithoutYear: { month: 4, day: 12 }, absent: ["Invalid Date"] },
    }),
    oddCard("birthday-in-1604", {
      about: "A birthday in 1604, with Apple's parameter that says to leave that year out",
      marker: "Barockbitterling",
      name: ["Quirin", "Haselbusch"],
      written: ["BDAY;X-APPLE-OMIT-YEAR=1604:1604-09-23"],
      expect: { birthdayWithoutYear: { month: 9, day: 23 }, absent: ["1604-09-23", "23.09.1604"] },
    }),
    oddCard("birthday-in-year-zero", {
      about: "A birthday with no known year, written with the year 0000",
      marker: "Nullpunktnagelrochen",
      name: ["Zita", "Nesselrode"],
      written: ["BDAY:0000-11-17"],
      expect: { birthdayWithoutYear: { month: 11, day: 17 }, absent: ["Invalid Date"] },
    }),
    oddCard("birthday-on-leap-day-without-year", {
      about: "29 February with no year, in the form of Android; most stand-in years have no such day",
      marker: "Schalttagschlammpeitzger",
      name: ["Leander", "Moosbach"],
      written: ["BDAY:--02-29"],
      expect: { birthdayWithoutYear: { month: 2, day: 29 }, absent: ["Invalid Date"] },
    }),
  ),
  ...quirk<Seed>(
    "large-embedded-photo",
    "https://github.com/PhilflowIO/dav-mcp/issues/33",
    oddCard("large-embedded-photo", {
      about: "A card with a JPEG of more than 1 MB inside",
      marker: "Pixelpiranha",
      name: ["Philippa", "Lichtenau"],
      written: ["EMAIL;TYPE=HOME:philippa@example.net"],
      photo: {
        start: "PHOTO;ENCODING=b;TYPE=JPEG:",
        image: { ...shed, width: 2560, height: 1920, grain: true },
      },
      expect: { emails: ["philippa@example.net"], maxReplyLength: 10_000, absent: [JPEG_IN_BASE64] },
    }),
    asFile(
      "Radicale escapes the data: URI, or with vobject 0.9.6 cuts it at the comma.",
      oddCard("photo-as-data-uri", {
        about: "A vCard 4.0 with its photo in a data: URI",
        marker: "Bildnisbuntbarsch",
        version: "4.0",
        name: ["Dagobert", "Uferlein"],
        written: [],
        photo: { start: "PHOTO:data:image/jpeg;base64,", image: { ...shed, width: 160, height: 120 } },
        expect: { absent: [JPEG_IN_BASE64] },
      }),
    ),
  ),
  ...quirk(
    "tel-as-uri",
    "https://github.com/nextcloud/contacts/issues/4357",
    oddCard("tel-as-uri", {
      about: "A vCard 4.0 whose number is a tel: URI, with its types in quotes",
      marker: "Waehlscheibenwels",
      version: "4.0",
      name: ["Urs", "Tellenbach"],
      written: ['TEL;VALUE=uri;TYPE="voice,cell":tel:+49-171-3920071'],
      expect: { typedPhones: [{ number: "+49-171-3920071", types: ["voice", "cell"] }], absent: ["tel:+49"] },
    }),
  ),
  ...quirk(
    "repeated-properties",
    "https://github.com/sidedwards/contacts-exporter/issues/1",
    oddCard("repeated-properties", {
      about: "Four numbers and two addresses, each with its types",
      marker: "Vielfachviperfisch",
      name: ["Rosalind", "Vielhaber"],
      written: [
        "TEL;TYPE=HOME:+49 221 4710201",
        "TEL;TYPE=WORK:+49 221 4710202",
        "TEL;TYPE=WORK,FAX:+49 221 4710203",
        "TEL;TYPE=CELL:+49 171 3920072",
        "ADR;TYPE=HOME:;;Drosselweg 4;Köln;;50997;Deutschland",
        "ADR;TYPE=WORK:;;Werftstraße 90;Bonn;;53117;Deutschland",
      ],
      expect: {
        typedPhones: [
          { number: "+49 221 4710201", types: ["home"] },
          { number: "+49 221 4710202", types: ["work"] },
          { number: "+49 221 4710203", types: ["work", "fax"] },
          { number: "+49 171 3920072", types: ["cell"] },
        ],
        address: home,
        typedAddresses: [
          { ...home, types: ["home"] },
          { ...work, types: ["work"] },
        ],
      },
    }),
    oddCard("grouped-properties", {
      about: "Apple's item1. prefix, which ties a label of the user's to a number",
      marker: "Buendelblei",
      name: ["Gustav", "Laubinger"],
      written: [
        "TEL;TYPE=CELL:+49 171 3920073",
        "item1.TEL:+49 221 4710204",
        "item1.X-ABLabel:Laube",
        "item2.EMAIL;TYPE=INTERNET:gustav@example.net",
      ],
      expect: {
        emails: ["gustav@example.net"],
        typedPhones: [
          { number: "+49 171 3920073", types: ["cell"] },
          { number: "+49 221 4710204", types: ["laube"] },
        ],
      },
    }),
  ),
  ...quirk(
    "escaped-separator-in-org",
    "https://github.com/lucc/khard/issues/57",
    oddCard("escaped-separator-in-org", {
      about: "An ORG of three components, with an escaped comma in the company's name",
      marker: "Trennzeichentruesche",
      name: ["Edda", "Kornblum"],
      written: ["ORG:Hacke\\, Spaten & Co.;Vertrieb;Team Rheinland"],
      expect: {
        organization: "Hacke, Spaten & Co.",
        organizationUnits: ["Vertrieb", "Team Rheinland"],
        absent: ["Hacke\\"],
      },
    }),
    oddCard("escaped-semicolon-in-org", {
      about: "An ORG of two components, with an escaped semicolon in the first",
      marker: "Strichpunktstroemer",
      name: ["Falk", "Riedmoser"],
      written: ["ORG:Wurzel\\; Werk GmbH;Einkauf"],
      expect: { organization: "Wurzel; Werk GmbH", organizationUnits: ["Einkauf"], absent: ["Wurzel\\"] },
    }),
  ),
];
