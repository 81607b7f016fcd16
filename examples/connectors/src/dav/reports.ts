import { unescape } from "node:querystring";
import { truncated, type Listing } from "../listing.js";
import { messageOf } from "../refusal.js";
import { finishesWithin } from "../time-limit.js";
import { elementsIn, parseXml, textIn } from "../xml.js";
import type { Resource } from "./collections.js";

export interface Reports {
  readonly reports: readonly string[];
  readonly seconds: number;
}

/** Parses each resource until the time is up. One that is broken costs only itself. */
export function parseReports<Item>(
  { reports, seconds }: Reports,
  advice: string,
  parse: (resource: Resource) => Item[],
): Listing<Item> {
  const found: Item[][] = [];
  const notices: string[] = [];
  let current = "";
  const isComplete = finishesWithin(seconds, () => {
    for (const report of reports) {
      for (const entry of elementsIn(parseXml(report), "response")) {
        const data = textIn(entry, "calendar-data") || textIn(entry, "address-data");
        current = textIn(entry, "href");
        try {
          found.push(parse({ path: current, data }));
        } catch (error) {
          notices.push(`Left out ${unescape(current)}, which cannot be read: ${messageOf(error)}`);
        }
      }
    }
  });
  if (!isComplete) notices.push(truncated(`${seconds} s of parsing, after ${found.length} items`, advice));
  return { items: found.flat(), notices };
}
