import type { Resource } from "../dav/collections.js";
import { linesOf, partsOf, propertyOf, unescapeText, type Property } from "../dav/lines.js";
import { parseReports, type Reports } from "../dav/reports.js";
import { matches, type Listing } from "../listing.js";

interface Typed {
  readonly value: string;
  readonly types: string[];
}

export interface Contact {
  readonly path: string;
  readonly name: string;
  readonly organization?: string;
  readonly jobTitle?: string;
  readonly emails: Typed[];
  readonly phones: Typed[];
  readonly addresses: Typed[];
  readonly birthday?: string;
  readonly note?: string;
}

export function listContacts(job: Reports & { query?: string }): Listing<Contact> {
  const listing = parseReports(job, "Narrow it to one `addressbook`.", (resource) => {
    const contact = readContact(resource);
    const { name, organization, emails, phones, note } = contact;
    const texts = [name, organization, note, ...[...emails, ...phones].map(({ value }) => value)];
    return job.query === undefined || matches(job.query, texts) ? [contact] : [];
  });
  listing.items.sort((a, b) => a.name.localeCompare(b.name));
  return listing;
}

export function readContact({ path, data }: Resource): Contact {
  const properties = linesOf(data).map(propertyOf);
  const all = (name: string): Typed[] =>
    properties.filter((one) => one.name === name).map((one) => typedOf(one, properties));
  const first = (name: string): string | undefined => all(name)[0]?.value || undefined;
  return {
    path,
    name: first("FN") ?? first("ORG") ?? "(no name)",
    organization: first("ORG"),
    jobTitle: first("TITLE"),
    emails: all("EMAIL"),
    phones: all("TEL"),
    addresses: all("ADR"),
    birthday: first("BDAY"),
    note: first("NOTE"),
  };
}

function typedOf({ group, name, parameters, value }: Property, card: Property[]): Typed {
  const parts = name === "ORG" || name === "ADR" ? partsOf(value) : [value];
  const text = parts.filter(Boolean).map(unescapeText).join(", ");
  const types = [...parameters.toLowerCase().matchAll(/;type="?([^;"]*)/g)];
  // Apple's programs tie a label of the user's to a value by a shared prefix.
  const labels = card.filter((one) => group && one.group === group && one.name === "X-ABLABEL");
  return {
    value: name === "TEL" ? text.replace(/^tel:/, "") : text,
    types: [
      ...types.flatMap(([, list = ""]) => list.split(",")),
      ...labels.map((label) => unescapeText(label.value).replace(/^_\$!<(.*)>!\$_$/, "$1")),
    ],
  };
}
