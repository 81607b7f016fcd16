import type { Expect, ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { withoutIds } from "../mapping/subjects.js";
import type { Census } from "./census.js";
import { saysCut } from "./cuts.js";
import { requireDate } from "./dates.js";
import { judgeEntry } from "./entries.js";
import { forbidStackTrace, passagesOf, requirePassages } from "./items.js";
import { Listing } from "./listing.js";
import { firstSpanOf, requireSpan } from "./times.js";

const TYPE_WORDS: Partial<Record<string, RegExp>> = {
  cell: /cell|mobil/i,
  home: /home|privat/i,
  work: /work|business/i,
};

/** Whether a mail, an event, a task, a contact or a note came back whole when it was asked for. */
export function judgeRead(reply: Reply, item: Item, census: Census, capText?: string): string {
  const { expect } = item;
  if (expect.mayRefuse !== undefined || expect.type === "binary" || "members" in expect) {
    forbidStackTrace(reply);
    if (reply.refusal && (expect.type !== "binary" || expect.mayRefuse))
      return `Refused with ${reply.refusal}.`;
  }
  if (reply.refusal) throw new Failure("The server returned an error for the item.", "Its content", reply);
  if (expect.type === "binary")
    throw new Unchecked("It answers, but the manifest does not know what the item says.");

  const whole = reply.forms.reduce((longest, form) => (form.length > longest.length ? form : longest), "");
  judgeEntry(reply, withoutIds(whole, item), item);
  const isShortened =
    "maxReplyLength" in expect && saysCut(reply, capText, (words) => census.textOf(item).includes(words));
  const passages = [...passagesOf(expect), ...(item.edge ? detailsOf(reply, expect) : [])];
  requirePassages(reply, isShortened ? passages.slice(0, 1) : passages);
  const listing = new Listing(reply, census);
  if (expect.type === "note" && expect.namesakes) listing.forbidBeyond([item]);
  if (expect.type === "contact") requireTypes(reply, expect);
  if (item.kind !== "note" && !item.edge) requireDate(reply, withoutIds(whole, item), item);
  const span = expect.type === "event" && firstSpanOf(expect);
  if (span) {
    const entries = listing.recordsOf(item);
    const isNext = expect.seriesStart !== undefined && !reply.holds(expect.seriesStart.slice(0, 4));
    requireSpan(
      reply,
      entries.length > 0 ? entries : [whole],
      expect,
      isNext ? (expect.occurrences[0] ?? span) : span,
    );
  }
  return isShortened ? "Shortened, and says so." : "The text.";
}

/** What makes an odd item odd, beyond the text that every item has. */
function detailsOf(reply: Reply, expect: Expect): string[] {
  if (expect.type === "contact")
    return [
      expect.organization ?? "",
      ...(expect.organizationUnits ?? []),
      ...(expect.typedAddresses ?? []).flatMap(({ street, city }) => [street, city]),
    ];
  if (expect.type !== "mail") return [];
  // A server may leave out the recipients, or their names, but not a part of either.
  const people = [...expect.to, ...expect.cc];
  const hasAddress = people.some(({ address }) => reply.holds(address));
  const hasName = people.some(({ name }) =>
    name.split(/[\s,]+/).some((word) => word !== "" && reply.holds(word)),
  );
  return people.flatMap(({ name, address }) =>
    hasAddress ? [address, hasName && name.includes(",") ? name : ""] : [],
  );
}

function requireTypes(reply: Reply, { typedPhones = [], typedAddresses = [] }: ExpectOf<"contact">): void {
  const types = [...typedPhones, ...typedAddresses].flatMap(({ types }) => types);
  const missing = types.find((type) => TYPE_WORDS[type]?.test(reply.text) === false);
  if (missing && new Set(types.filter((type) => type in TYPE_WORDS)).size > 1)
    throw new Failure(`No value is marked as "${missing}".`, "Each number and address with its type", reply);
}
