import { ADDRESS_BOOK, quirk } from "../../builders.js";
import type { Seed } from "../../seed.js";
import { asFile } from "./as-file.js";
import { oddCard } from "./odd-card.js";

const members = [
  oddCard("group-member-first", {
    about: "An ordinary card whose UID is a UUID, by which two groups list it",
    marker: "Mitgliedsmoderlieschen",
    uid: "3d0c8f5e-6b1a-4c27-9e44-a17b52c9d801",
    name: ["Ilse", "Regenthal"],
    written: [],
  }),
  oddCard("group-member-second", {
    about: "The other member of the two groups",
    marker: "Genossengruendling",
    uid: "b84e21f7-05d9-4a63-8c1e-6f2d90a7e402",
    name: ["Bastian", "Tropfinger"],
    written: [],
  }),
];

const memberLines = (property: string): string[] => members.map(({ uid }) => `${property}:urn:uuid:${uid}`);
const memberIds = members.map(({ id }) => id);

export const contactKinds = [
  ...quirk(
    "vcard21-quoted-printable",
    "https://github.com/skarim/vobject/issues/160",
    asFile(
      "Radicale 3.1.8 refuses the continued line (400), and later versions store the name decoded.",
      oddCard("vcard21-quoted-printable", {
        about: "A phone's export in vCard 2.1: a quoted-printable name goes on in a line with no indent",
        marker: "Tastenhandyhasel",
        version: "2.1",
        written: [
          "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=47=72=C3=BC=6E=77=C3=A4=6C=64=",
          "=65=72;=53=C3=B6=72=65=6E;;;",
          "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=53=C3=B6=72=65=6E=20=47=72=C3=",
          "=BC=6E=77=C3=A4=6C=64=65=72",
          "TEL;CELL:+49 171 3920074",
        ],
        expect: {
          fullName: "Sören Grünwälder",
          givenName: "Sören",
          familyName: "Grünwälder",
          typedPhones: [{ number: "+49 171 3920074", types: ["cell"] }],
          absent: ["=C3=B6"],
        },
      }),
    ),
  ),
  ...quirk<Seed>(
    "organisation-only",
    "https://github.com/nextcloud/contacts/issues/241",
    oddCard("organisation-only", {
      about: "A company's card, with an empty FN and an empty N",
      marker: "Firmenfaechergrundel",
      written: ["N:;;;;", "FN:", "ORG:Brunnenbau Tiefental", "TEL;TYPE=WORK:+49 221 4710205"],
      expect: { organization: "Brunnenbau Tiefental", phones: ["+49 221 4710205"], absent: ["undefined"] },
    }),
    asFile(
      "Radicale refuses a card that has no FN (400).",
      oddCard("organisation-without-name-lines", {
        about: "A company's card with neither FN nor N",
        marker: "Schildlosschuppenkarpfen",
        written: ["ORG:Zaunbau Lattenberg", "TEL;TYPE=WORK:+49 221 4710206"],
        expect: { organization: "Zaunbau Lattenberg", phones: ["+49 221 4710206"], absent: ["undefined"] },
      }),
    ),
  ),
  ...quirk(
    "group-card",
    "https://github.com/lucc/khard/issues/88",
    oddCard("group-card", {
      about: "A group of two in Apple's form, which looks like a person to a plain reader",
      marker: "Rudelrotfeder",
      written: [
        "N:Gießdienst;;;;",
        "FN:Gießdienst",
        "X-ADDRESSBOOKSERVER-KIND:group",
        ...memberLines("X-ADDRESSBOOKSERVER-MEMBER"),
      ],
      expect: { fullName: "Gießdienst", familyName: "Gießdienst", members: memberIds },
    }),
    oddCard("group-card-vcard4", {
      about: "A group of the same two in the form of vCard 4.0",
      marker: "Verbandsschneider",
      version: "4.0",
      written: ["FN:Festausschuss", "KIND:group", ...memberLines("MEMBER")],
      expect: { fullName: "Festausschuss", members: memberIds },
    }),
    ...members,
  ),
  ...quirk("resource-name-differs-from-uid", "https://github.com/KlautNet/ts-caldav/issues/25", {
    ...oddCard("card-name-differs-from-uid", {
      about: "A card whose file is not named after its UID, with all five parts of a name",
      marker: "Aktenzeichenaal",
      written: ["N:Rosenhain;Konstantin;Emil;Prof.;jun.", "FN:Konstantin Rosenhain"],
      expect: { fullName: "Konstantin Rosenhain", givenName: "Konstantin", familyName: "Rosenhain" },
    }),
    path: `${ADDRESS_BOOK}/E41B07D2-6C5A-4F38-9B1D-82A7C3F0D954.vcf`,
  }),
];
