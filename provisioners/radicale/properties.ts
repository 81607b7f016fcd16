import { McptestError } from "../../core/support/errors.js";
import type { ContainerOf } from "../../core/manifest/schema.js";
import {
  XML_HEADERS,
  elementsOf,
  parseMultistatus,
  propfind,
  xmlElement,
} from "../../core/support/webdav.js";
import { escapeXml } from "../../core/support/xml.js";
import { CALDAV, CARDDAV, type Home, type LiveCollection } from "./home.js";

export type SeededCollection = ContainerOf<"calendar" | "addressbook">;

const TITLE = "{DAV:}displayname";
const COLOR = "{http://apple.com/ns/ical/}calendar-color";
const COMPONENTS = `{${CALDAV}}supported-calendar-component-set`;
/** Shows a collection to be ours where the names of its items do not. */
export const MARK = ["{urn:mcptest}mark", "managed by mcptest"] as const;

function seededProperties(collection: SeededCollection): Map<string, string> {
  const title = [TITLE, collection.title] as const;
  if (collection.kind === "addressbook") {
    return new Map([title, MARK, [`{${CARDDAV}}addressbook-description`, collection.description]]);
  }
  return new Map([
    title,
    MARK,
    [`{${CALDAV}}calendar-description`, collection.description],
    [COLOR, collection.color],
    [COMPONENTS, collection.components.join(",")],
  ]);
}

/** Those that are stored and those that the server computes, which look alike from outside. */
export async function propertyNames(home: Home, collection: string): Promise<string[]> {
  const listing = await propfind(home.http, home.pathOf(collection), 0);
  return [...(listing?.self.properties.keys() ?? [])].sort();
}

export async function readProperties(
  home: Home,
  collection: string,
  names: string[],
): Promise<Map<string, string>> {
  const listing = await propfind(home.http, home.pathOf(collection), 0, names);
  return new Map(
    [...(listing?.self.properties ?? [])].map(([name, element]) => {
      const components = elementsOf(element).map((component) => component.getAttribute("name"));
      return [name, name === COMPONENTS ? components.join(",") : (element.textContent ?? "")];
    }),
  );
}

/** The seed that would make the collection as it is now. */
export async function liveSeedOf(
  home: Home,
  { name: path, kind }: LiveCollection,
): Promise<SeededCollection> {
  const description =
    kind === "addressbook" ? `{${CARDDAV}}addressbook-description` : `{${CALDAV}}calendar-description`;
  const live = await readProperties(home, path, [TITLE, description, COLOR, COMPONENTS]);
  const named = {
    preset: "",
    path,
    title: live.get(TITLE) ?? path,
    description: live.get(description) ?? "",
  };
  if (kind === "addressbook") return { kind, ...named };
  const components = live.get(COMPONENTS)?.split(",") as ("VEVENT" | "VTODO")[];
  return { kind: "calendar", ...named, color: live.get(COLOR) ?? "", components };
}

export async function hasMark(home: Home, collection: string): Promise<boolean> {
  const [name] = MARK;
  return Boolean((await readProperties(home, collection, [name])).get(name));
}

/** @param knownNames The names that the collection had when its properties were last put right. */
export async function propertiesDiffer(
  home: Home,
  collection: SeededCollection,
  knownNames: readonly string[],
): Promise<boolean> {
  const seeded = seededProperties(collection);
  const [names, live] = await Promise.all([
    propertyNames(home, collection.path),
    readProperties(home, collection.path, [...seeded.keys()]),
  ]);
  if (names.some((name) => !knownNames.includes(name))) return true;
  return [...seeded].some(([name, value]) => (live.get(name) ?? "") !== value);
}

/** Sets ours and removes all others. The names that are left are ours or computed, and are returned. */
export async function restoreProperties(home: Home, collection: SeededCollection): Promise<string[]> {
  const seeded = seededProperties(collection);
  const set = [...seeded].map(([name, value]) => {
    const components = value.split(",").map((component) => `<comp name="${escapeXml(component)}"/>`);
    return xmlElement(name, name === COMPONENTS ? components.join("") : escapeXml(value));
  });
  const remove = (await propertyNames(home, collection.path))
    .filter((name) => !seeded.has(name) && name !== "{DAV:}resourcetype")
    .map((name) => xmlElement(name));
  const { body } = await home.http.send({
    method: "PROPPATCH",
    path: home.pathOf(collection.path),
    headers: XML_HEADERS,
    body:
      `<propertyupdate xmlns="DAV:"><set><prop>${set.join("")}</prop></set>` +
      `<remove><prop>${remove.join("")}</prop></remove></propertyupdate>`,
    expect: [207],
  });
  const [refusal] = parseMultistatus(home.http, body).flatMap((entry) => entry.failures);
  if (refusal !== undefined) {
    throw new McptestError(
      "server",
      `Radicale rejected a property of "${collection.path}" (${refusal}).`,
      "Check Radicale's [rights].",
    );
  }
  return propertyNames(home, collection.path);
}
