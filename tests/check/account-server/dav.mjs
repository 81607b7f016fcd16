import { randomUUID } from "node:crypto";
import ICAL from "ical.js";
import { FAULT, env, listing, matches, send, textsOf } from "./shared.mjs";

const KINDS = {
  tasks: {
    url: env.CALENDAR_URL,
    type: "text/calendar",
    query: `<calendar-query xmlns="urn:ietf:params:xml:ns:caldav"><prop xmlns="DAV:"><calendar-data xmlns="urn:ietf:params:xml:ns:caldav"/></prop></calendar-query>`,
    data: "calendar-data",
    blank: (uid) =>
      `BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\nBEGIN:VTODO\nUID:${uid}\nEND:VTODO\nEND:VCALENDAR`,
    entryOf: (root) => root.getFirstSubcomponent("vtodo"),
  },
  contacts: {
    url: env.CONTACTS_URL,
    type: "text/vcard",
    query: `<addressbook-query xmlns="urn:ietf:params:xml:ns:carddav"><prop xmlns="DAV:"><address-data xmlns="urn:ietf:params:xml:ns:carddav"/></prop></addressbook-query>`,
    data: "address-data",
    blank: (uid) => `BEGIN:VCARD\nVERSION:3.0\nUID:${uid}\nN:;;;;\nEND:VCARD`,
    entryOf: (root) => root,
  },
};

function timeOf(text) {
  if (!text.includes("T")) return ICAL.Time.fromDateString(text);
  return ICAL.Time.fromJSDate(new Date(text), true);
}

/** The arguments are named like the properties. */
function edited({ entryOf }, text, properties) {
  const root = ICAL.Component.fromString(text);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "due" && Number.isNaN(Date.parse(value))) {
      if (FAULT === "any-date") continue;
      throw new Error("That is no date");
    }
    const kept = FAULT === "ascii" ? value.replace(/[^\n -~]/g, "?") : value;
    entryOf(root).updatePropertyWithValue(name, name === "due" ? timeOf(value) : kept);
  }
  if (FAULT === "damages") for (const name of ["due", "email"]) entryOf(root).removeAllProperties(name);
  return root.toString();
}

export function davTools(subject) {
  const kind = KINDS[subject];
  const dav = (method, url, options) => send(env.DAV_PASSWORD, method, url, options);
  const upload = (body) => ({ body, headers: { "content-type": `${kind.type}; charset=utf-8` } });
  const get = async (url) => String(await dav("GET", url));
  const all = async () =>
    textsOf(await dav("REPORT", kind.url, { body: kind.query, headers: { depth: "1" } }), kind.data)
      .filter((text) => !text.includes("BEGIN:VEVENT"))
      .map((text) => text.replace(/\r?\n[ \t]/g, ""));
  return {
    [`${subject}.list`]: async () => listing(await all()),
    [`${subject}.search`]: async ({ query }) => (await all()).filter((one) => matches(one, query)).join("\n"),
    [`${subject}.read`]: ({ url }) => get(url),
    async [`${subject}.create`](properties) {
      const uid = randomUUID();
      const body = upload(edited(kind, kind.blank(uid), properties));
      await (env.OTHER_URL
        ? send(env.OTHER_PASSWORD, "PUT", `${env.OTHER_URL}${uid}`, body)
        : dav("PUT", `${kind.url}${uid}`, body));
      return "Created.";
    },
    async [`${subject}.update`]({ url, ...properties }) {
      const body = upload(edited(kind, await get(url), properties));
      await (env.OTHER_URL
        ? send(env.OTHER_PASSWORD, "PUT", `${env.OTHER_URL}${randomUUID()}`, body)
        : dav("PUT", url, body));
      return "Changed.";
    },
    async [`${subject}.delete`]({ url }) {
      if (FAULT !== "keeps") await dav("DELETE", url);
      return "Deleted.";
    },
  };
}
