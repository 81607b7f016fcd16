import { DomUtils, parseDocument } from "htmlparser2";

export type XmlNode = Parameters<typeof DomUtils.getChildren>[0];
type Element = ReturnType<typeof DomUtils.findAll>[number];

export function parseXml(xml: string): XmlNode {
  return parseDocument(xml, { xmlMode: true });
}

/** The elements below `node` with this name, under any prefix. */
export function elementsIn(node: XmlNode, name: string): Element[] {
  return DomUtils.findAll((element) => element.name.split(":").at(-1) === name, DomUtils.getChildren(node));
}

export function textIn(node: XmlNode, name: string): string {
  return DomUtils.textContent(elementsIn(node, name));
}
