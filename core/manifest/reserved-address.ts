// A calendar server can be set to mail an event's attendees, so no seeded address may reach anybody.

/** The domains of RFC 2606, but for localhost, where a mail server delivers to the machine's own users. */
const RESERVED = /(^|\.)(example(\.(com|net|org))?|invalid|test)$/i;
const DOMAIN = /(?<=@|%40)\[?([\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._-]*[\p{L}\p{M}\p{N}])?)\.?\]?/gu;
/** A mail server completes such a name with its own domain. */
const WITHOUT_DOMAIN = /^(mailto:)?[^@%:/]+$/i;

/** Turns each x@firm.de in the text into x@firm.de.invalid. */
export function withReservedDomains(text: string): string {
  return text.replace(DOMAIN, (written, domain: string) =>
    RESERVED.test(domain) ? written : `${domain}.invalid`,
  );
}

/** @param address With or without `mailto:`. Another URI, such as `urn:uuid:…`, stays as it is. */
export function reservedAddress(address: string): string {
  return WITHOUT_DOMAIN.test(address) ? `${address}@mcptest.invalid` : withReservedDomains(address);
}
