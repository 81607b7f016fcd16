import { DOMParser, type Element } from "@xmldom/xmldom";
import { McptestError } from "./errors.js";
import type { HttpClient } from "./http.js";
import { escapeXml } from "./xml.js";

export const XML_HEADERS = { "content-type": "application/xml; charset=utf-8" };

/** One response of a multistatus. Properties are named as `{namespace}name`. */
export interface DavEntry {
  /** The last part of its href, decoded. Callers build their own URLs, so no answer can lead elsewhere. */
  readonly name: string;
  /** As the server spells it, for naming the entry in a query. */
  readonly href: string;
  readonly depth: number;
  /** The properties that the server has. */
  readonly properties: ReadonlyMap<string, Element>;
  /** The statuses given for the others. */
  readonly failures: readonly number[];
}

export interface Listing {
  readonly self: DavEntry;
  readonly children: readonly DavEntry[];
}

export function textOf(entry: DavEntry, property: string): string | undefined {
  return entry.properties.get(property)?.textContent ?? undefined;
}

export function elementsOf(parent: Element | undefined): Element[] {
  return [...(parent?.childNodes ?? [])].filter(
    (node): node is Element => node.nodeType === node.ELEMENT_NODE,
  );
}

export function nameOf(element: Element): string {
  return `{${element.namespaceURI ?? ""}}${element.localName ?? ""}`;
}

export function hasType(entry: DavEntry, type: string): boolean {
  return elementsOf(entry.properties.get("{DAV:}resourcetype")).some((element) => nameOf(element) === type);
}

/** The element for a `{namespace}name`, around content that is XML already. */
export function xmlElement(property: string, content = ""): string {
  const end = property.lastIndexOf("}");
  const name = property.slice(end + 1);
  return `<${name} xmlns="${escapeXml(property.slice(1, end))}">${content}</${name}>`;
}

/** Undefined where the path does not exist. With no list of properties it asks for their names. */
export async function propfind(
  http: HttpClient,
  path: string,
  depth: 0 | 1,
  properties?: readonly string[],
): Promise<Listing | undefined> {
  const query = properties
    ? `<prop>${properties.map((name) => xmlElement(name)).join("")}</prop>`
    : "<propname/>";
  const { status, body } = await http.send({
    method: "PROPFIND",
    path,
    headers: { ...XML_HEADERS, depth: String(depth) },
    body: `<propfind xmlns="DAV:">${query}</propfind>`,
    expect: [207, 404],
  });
  if (status === 404) return undefined;
  const [self, ...children] = parseMultistatus(http, body).sort((a, b) => a.depth - b.depth);
  if (!self) throw malformed(http, "it lists nothing");
  return { self, children };
}

export function parseMultistatus(http: HttpClient, body: Buffer): DavEntry[] {
  const within = (parent: Element | undefined, name: string): Element[] =>
    elementsOf(parent).filter((element) => nameOf(element) === `{DAV:}${name}`);

  return within(parseRoot(http, body), "response").map((response) => {
    const href = (within(response, "href")[0]?.textContent ?? "").trim();
    const names = href.split("/").filter(Boolean);
    const properties = new Map<string, Element>();
    const failures: number[] = [];
    for (const propstat of within(response, "propstat")) {
      const status = Number(/ (\d{3})/.exec(within(propstat, "status")[0]?.textContent ?? "")?.[1]);
      if (status !== 200) failures.push(status);
      else
        for (const element of elementsOf(within(propstat, "prop")[0]))
          properties.set(nameOf(element), element);
    }
    return { name: decodeName(http, names.at(-1) ?? ""), href, depth: names.length, properties, failures };
  });
}

function parseRoot(http: HttpClient, body: Buffer): Element {
  let root: Element | null;
  try {
    root = new DOMParser({ onError: () => undefined }).parseFromString(
      body.toString(),
      "text/xml",
    ).documentElement;
  } catch {
    root = null;
  }
  if (!root || nameOf(root) !== "{DAV:}multistatus") throw malformed(http, "it is not a multistatus");
  return root;
}

function decodeName(http: HttpClient, encoded: string): string {
  let name: string;
  try {
    name = decodeURIComponent(encoded);
  } catch {
    name = encoded;
  }
  if (name === "." || name === ".." || name.includes("/")) throw malformed(http, `it lists "${name}"`);
  return name;
}

function malformed({ service }: HttpClient, cause: string): McptestError {
  return new McptestError(
    "server",
    `${service.name} at ${service.url} gave an answer that is not WebDAV: ${cause}.`,
    "Check the address, and any proxy in front of the server.",
  );
}
