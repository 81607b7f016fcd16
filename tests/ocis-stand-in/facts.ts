import { contentOf, parseMultistatus, parseXml } from "./multistatus.js";

export interface Response {
  readonly status: number;
  readonly headers: Record<string, string | undefined>;
  readonly body: string;
}

/** The headers that the recording kept. */
const HEADERS = [
  "content-type",
  "content-range",
  "dav",
  "etag",
  "last-modified",
  "location",
  "lock-token",
  "oc-checksum",
  "oc-etag",
  "oc-fileid",
  "www-authenticate",
  "x-oc-mtime",
];

/** Which product and version answered, and when. */
const INCIDENTAL = /^body\.(version|versionstring|edition|product\w*|error\.innererror\..*)$/;

/** An answer as named values, free of the order of listings and of the way its XML or JSON is written. */
export function factsOf({ status, headers, body }: Response): Map<string, string> {
  const facts = new Map([["status", String(status)]]);
  for (const name of HEADERS) {
    if (headers[name] !== undefined) facts.set(`header ${name}`, headers[name]);
  }
  for (const [name, value] of bodyFacts(status, headers["content-type"] ?? "", body)) {
    facts.set(name, INCIDENTAL.test(name) ? "any" : value);
  }
  return facts;
}

function bodyFacts(status: number, type: string, body: string): [string, string][] {
  if (body === "") return [];
  if (type.includes("json")) return jsonFacts("body", JSON.parse(body));
  if (!type.includes("xml")) return [["body", body]];
  if (status !== 207) return [["body", contentOf(parseXml(body))]];
  const resources = parseMultistatus(body);
  return [
    ["resources", String(resources.length)],
    ...resources.flatMap(({ href, found, missing }): [string, string][] => [
      ...Object.entries(found).map(([name, value]): [string, string] => [`${href} ${name}`, value]),
      [`${href} lacks`, missing.toSorted().join(" ")],
    ]),
  ];
}

function jsonFacts(name: string, value: unknown): [string, string][] {
  if (typeof value !== "object" || value === null) return [[name, JSON.stringify(value)]];
  // Drives come in no fixed order.
  const keyOf = (key: string, inner: { driveType?: string } | null) => inner?.driveType ?? key;
  return Object.entries(value).flatMap(([key, inner]) => jsonFacts(`${name}.${keyOf(key, inner)}`, inner));
}
