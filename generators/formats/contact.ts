import { fullNameOf, type ContactContent } from "../../seeds/content/contact.js";
import type { BytesOf } from "../bytes-of.js";
import { optional, serialize, type Property } from "../parts/jcal.js";

function byType(name: string, valueType: string, values: Record<string, string> = {}): Property[] {
  return Object.entries(values).map(([type, value]) => [
    name,
    { type: type.toUpperCase() },
    valueType,
    value,
  ]);
}

/** vCard 3.0, because Radicale drops the photo of a 4.0 card. */
export async function render(contact: ContactContent, bytesOf: BytesOf): Promise<Buffer> {
  const { uid, prefix = "", givenName, familyName, organization, address, photo } = contact;
  const properties: Property[] = [
    ["version", {}, "text", "3.0"],
    ["uid", {}, "text", uid],
    ["fn", {}, "text", fullNameOf(contact)],
    ["n", {}, "text", [familyName, givenName, "", prefix, ""]],
    ...byType("email", "text", contact.emails),
    ...byType("tel", "phone-number", contact.phones),
    ...optional("org", "text", organization && [organization]),
    ...optional("title", "text", contact.jobTitle),
    ...optional(
      "adr",
      "text",
      address && ["", "", address.street, address.city, "", address.postalCode, address.country],
    ),
    // As a date, ical.js would write it without the hyphens that address books use.
    ...optional("bday", "unknown", contact.birthday),
    ["note", {}, "text", contact.note],
  ];
  if (photo) {
    const parameters = { encoding: "b", type: photo.encoding.toUpperCase() };
    properties.push(["photo", parameters, "binary", (await bytesOf(photo)).toString("base64")]);
  }
  const card = serialize(["vcard", properties, []]).toString();
  return Buffer.from(card.replace("\r\nBDAY;VALUE=UNKNOWN:", "\r\nBDAY:"));
}
