/* global document, URL */

/**
 * An item of the manifest, as far as the page has it.
 * @typedef {import("../../../core/manifest/schema.js").Item & Added} Row
 * @typedef {{ sample?: string, shortened?: true, topics?: string[], tags?: string[], state?: string, due?: string }} Added
 * @typedef {import("../samples.js").Sample} Sample
 * @typedef {Node | string | number | false | null | undefined} Child
 */

/**
 * The only way that anything gets onto the page. A string always becomes a text node.
 * @param {string} name A tag and its classes, as in "p.dim".
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat()) {
    if (child || child === 0) node.append(typeof child === "object" ? child : visible(String(child)));
  }
  return node;
}

/**
 * Spells out the characters that would hide, or turn the text around them backwards.
 * @param {string} text
 */
function visible(text) {
  return text.replace(
    /[^\P{Cc}\t\r\n]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** @param {string} id */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * A link if the address is one on the web, and else the address as text.
 * @param {string} address
 * @param {string} [label]
 */
export function webLink(address, label = address) {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return element("span", address);
  return Object.assign(element("a", label), { href: address, target: "_blank", rel: "noreferrer" });
}

/**
 * @param {number} number
 * @param {string} thing
 */
export function counted(number, thing) {
  return `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function sizeOf(bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * Every text and number inside a value.
 * @param {unknown} value
 * @returns {string[]}
 */
export function textsIn(value) {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(textsIn);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}
