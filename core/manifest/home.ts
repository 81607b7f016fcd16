// What every account has, whatever its items: the connection names these.

export const CALENDAR = "calendar-test";
export const ADDRESS_BOOK = "contacts-test";
export const USUAL_MAIL_ACCOUNT = "mcp-test-mail";

/** How the data knows the account's owner, as a mail's recipient or an event's attendee. */
export const OWNER = { name: "Johanna Brückner", address: "johanna.brueckner@example.org" };

/** How the data knows one of the config's `people`. */
export function mailboxOfPerson(name: string): typeof OWNER {
  return { name, address: `${name}@mcptest.example` };
}
