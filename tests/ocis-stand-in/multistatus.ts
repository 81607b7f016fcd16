import { DOMParser, type Element, onWarningStopParsing } from "@xmldom/xmldom";

export interface Resource {
  readonly href: string;
  /** By local name. A property that holds elements reads `name(content)` for each. */
  readonly found: Record<string, string>;
  readonly missing: string[];
}

export function parseXml(text: string): Element {
  return new DOMParser({ onError: onWarningStopParsing }).parseFromString(text, "text/xml").documentElement!;
}

export function contentOf(element: Element): string {
  const children = [...element.children];
  if (children.length === 0) return element.textContent ?? "";
  return children.map((child) => `${child.localName}(${contentOf(child)})`).join("");
}

export function parseMultistatus(text: string): Resource[] {
  const within = (element: Element, name: string) => [...element.getElementsByTagNameNS("DAV:", name)];
  return within(parseXml(text), "response").map((response) => {
    const withStatus = (status: string) =>
      within(response, "propstat")
        .filter((propstat) => contentOf(within(propstat, "status")[0]!).includes(status))
        .flatMap((propstat) => [...within(propstat, "prop")[0]!.children]);
    return {
      href: contentOf(within(response, "href")[0]!),
      found: Object.fromEntries(
        withStatus("200").map((property) => [property.localName, contentOf(property)]),
      ),
      missing: withStatus("404").map((property) => property.localName!),
    };
  });
}
