import { DOMParser, type Element, onErrorStopParsing } from "@xmldom/xmldom";
import { escapeXml } from "../../../core/support/xml.js";
import { Refusal, type Reply } from "../http.js";

export const DAV = "DAV:";
export const OWNCLOUD = "http://owncloud.org/ns";
const SABRE = "http://sabredav.org/ns";

const PREFIXES = new Map([
  [DAV, "d"],
  [OWNCLOUD, "oc"],
]);

const EXCEPTIONS = {
  400: "BadRequest",
  403: "Forbidden",
  404: "NotFound",
  405: "MethodNotAllowed",
  409: "Conflict",
  412: "PreconditionFailed",
  415: "UnsupportedMediaType",
  423: "Locked",
  // oCIS leaves the exception empty where sabre/dav has none.
  500: undefined,
  502: undefined,
};

/** `d:getetag` and `oc:size` in those two namespaces, `{namespace}name` in any other. */
export type PropertyName = string;

/** The XML inside each property's element, or undefined for one that the resource lacks. */
export type Properties = Readonly<Record<PropertyName, string | undefined>>;

export function nameOf({ namespaceURI, localName }: Element): PropertyName {
  const prefix = PREFIXES.get(namespaceURI ?? "");
  return `${prefix ? `${prefix}:` : `{${namespaceURI ?? ""}}`}${localName ?? ""}`;
}

export function childrenOf(element: Element, name?: PropertyName): Element[] {
  return [...element.children].filter((child) => name === undefined || nameOf(child) === name);
}

export function parseXml(text: string, rootName: PropertyName): Element {
  let root: Element | null;
  try {
    const parser = new DOMParser({ onError: onErrorStopParsing });
    root = parser.parseFromString(text.trimStart(), "application/xml").documentElement;
  } catch {
    throw davError(400, "The body is not well-formed XML");
  }
  if (!root || nameOf(root) !== rootName) throw davError(400, `The body must be a ${rootName} element`);
  return root;
}

export function element(name: PropertyName, content = ""): string {
  if (!name.startsWith("{")) return `<${name}>${content}</${name}>`;
  const end = name.lastIndexOf("}");
  const localName = name.slice(end + 1);
  return `<${localName} xmlns="${escapeXml(name.slice(1, end))}">${content}</${localName}>`;
}

/** Answers for the properties that were asked for, those that exist apart from those that do not. */
export function response(href: string, properties: Properties, asked: readonly PropertyName[]): string {
  const propstat = (status: string, names: PropertyName[]): string => {
    if (names.length === 0) return "";
    const elements = names.map((name) => element(name, properties[name])).join("");
    return element("d:propstat", element("d:prop", elements) + element("d:status", `HTTP/1.1 ${status}`));
  };
  const found = asked.filter((name) => properties[name] !== undefined);
  const missing = asked.filter((name) => properties[name] === undefined);
  const propstats = propstat("200 OK", found) + propstat("404 Not Found", missing);
  return element("d:response", element("d:href", escapeXml(href)) + propstats);
}

export function multistatus(responses: readonly string[]): Reply {
  const namespaces = `xmlns:s="${SABRE}" xmlns:d="${DAV}" xmlns:oc="${OWNCLOUD}"`;
  return {
    status: 207,
    headers: { "content-type": "application/xml; charset=utf-8", dav: "1, 3, extended-mkcol" },
    body: `<d:multistatus ${namespaces}>${responses.join("")}</d:multistatus>`,
  };
}

export function davError(status: keyof typeof EXCEPTIONS, message: string): Refusal {
  const exception = EXCEPTIONS[status];
  const details =
    element("s:exception", exception && `Sabre\\DAV\\Exception\\${exception}`) +
    element("s:message", escapeXml(message)) +
    element("s:errorcode");
  return new Refusal({
    status,
    headers: { "content-type": "text/xml; charset=utf-8" },
    // The namespace lacks its colon on oCIS too.
    body: `<?xml version="1.0" encoding="UTF-8"?>\n<d:error xmlns:d="DAV" xmlns:s="${SABRE}">${details}</d:error>`,
  });
}

export function notFound(): Refusal {
  return davError(404, "Resource not found");
}
