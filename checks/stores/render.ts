// A draft's fields as bytes, through the generators that write the seeded items.
import type { Fields } from "./adapter.js";
import type { DavSubject } from "./dav-fields.js";

const SENDER = { name: "mcptest", address: "check@mcptest.example" };

/** Times stay in UTC, since a VTIMEZONE would change that zone for all users of a Radicale. */
export async function renderDav(subject: DavSubject, uid: string, fields: Fields): Promise<Buffer> {
  const { title: summary = "", description = "", location, start = "", end = "", due = "" } = fields;
  const entry = { uid, summary, description, zone: "UTC" };
  switch (subject) {
    case "events": {
      const { render } = await import("../../generators/formats/event.js");
      return render({ ...entry, format: "event", location, start: wallTimeOf(start), end: wallTimeOf(end) });
    }
    case "tasks": {
      const { render } = await import("../../generators/formats/task.js");
      return render({ ...entry, format: "task", due: wallTimeOf(due) });
    }
    case "contacts": {
      const { render } = await import("../../generators/formats/contact.js");
      const { givenName = "", familyName = "", email = "", phone = "", organization, note = "" } = fields;
      const person = {
        givenName,
        familyName,
        emails: { home: email },
        phones: { home: phone },
        organization,
      };
      return render({ ...person, format: "contact", uid, note }, noParts);
    }
  }
}

export async function renderMail(
  messageId: string,
  date: string,
  { title = "", body = "" }: Fields,
): Promise<Buffer> {
  const { render } = await import("../../generators/formats/mail.js");
  const header = { messageId, date, from: SENDER, to: [SENDER], subject: title };
  return render({ ...header, format: "mail", paragraphs: [body] }, noParts);
}

function wallTimeOf(instant: string): string {
  return instant.replace(/Z$/, "");
}

function noParts(): never {
  throw new TypeError("A draft has no photo and no attachment.");
}
