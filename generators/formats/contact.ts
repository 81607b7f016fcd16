import { fullNameOf, type ContactContent } from "../../seeds/content/contact.js";
import { optional, serialize, type Property } from "../shared/jcal.js";

function byType(name: string, valueType: string, values: Record<string, string> = {}): Property[] {
  return Object.entries(values).map(([type, value]) => [
    name,
    { type: type.toUpperCase() },
    valueType,
    value,
  ]);
}

/** vCard 3.0, because Radicale drops the photo of a 4.0 card. */
export function render(contact: ContactContent): Buffer {
  const { uid, prefix = "", givenName, familyName, organization, address } = contact;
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
    ...optional("bday", "date", contact.birthday),
    ["note", {}, "text", contact.note],
  ];
  return serialize(["vcard", properties, []]);
}
