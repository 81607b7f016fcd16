import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";
import { DOMParser } from "@xmldom/xmldom";

export const { env } = process;
export const { FAULT } = env;
export const { items } = JSON.parse(readFileSync(env.MANIFEST, "utf8"));

export async function send(password, method, url, { body, headers } = {}) {
  const authorization = `Basic ${Buffer.from(`${env.LOGIN}:${password}`).toString("base64")}`;
  const response = await globalThis.fetch(url, { method, body, headers: { authorization, ...headers } });
  const bytes = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`The backend answered ${response.status}`);
  return bytes;
}

export function textsOf(xml, element) {
  const document = new DOMParser().parseFromString(xml.toString(), "text/xml");
  return [...document.getElementsByTagNameNS("*", element)].map((node) => node.textContent);
}

export function matches(text, query) {
  if (FAULT === "finds-all") return true;
  return FAULT !== "finds-none" && text.toLowerCase().includes(query.toLowerCase());
}

export function listing(entries) {
  const shown = FAULT === "drops-last" ? entries.slice(0, -1) : entries;
  const cap = Number(env.CAP || Infinity);
  const notice = shown.length > cap && FAULT !== "silent-cap" ? [env.NOTICE || "More results exist."] : [];
  return [...shown.slice(0, cap), ...notice].join("\n");
}
