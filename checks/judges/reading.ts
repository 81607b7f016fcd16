import type { Expect, ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Connector } from "../client/connector.js";
import type { Reply } from "../client/reply.js";
import { subjectOf, withoutIds } from "../mapping/subjects.js";
import { Census } from "./census.js";
import { saysCut } from "./cuts.js";
import { requireDate } from "./dates.js";
import { judgeEntry } from "./entries.js";
import { TYPE_WORDS } from "./fields.js";
import { NOT_FOUND, forbidStackTrace, passagesOf, requirePassages } from "./items.js";
import { Listing } from "./listing.js";

/** Whether a mail, an event, a task, a contact or a note came back whole when it was asked for. */
export function judgeRead(reply: Reply, item: Item, connector: Connector): string {
  const { expect } = item;
  const [census, { capText }] = [Census.of(connector.setting.manifest, subjectOf(item)), connector.config];
  if (expect.mayRefuse !== undefined || expect.type === "binary" || "members" in expect) {
    forbidStackTrace(reply);
    if (reply.refusal && (expect.type !== "binary" || expect.mayRefuse))
      return `Refused with ${reply.refusal}.`;
  }
  if (reply.refusal)
    throw new Failure("The server returned an error for the item.", "Its content", reply).because(
      "The server returns an error when an item that exists is read.",
    );
  if (expect.type === "binary")
    throw new Unchecked("It answers, but the manifest does not know what the item says.").because(
      "Only the bytes of these items are known, so nothing would get them checked.",
    );

  const isWithheld = item.kind === "note" && item.trashed && !reply.holds(item.title);
  if (isWithheld && NOT_FOUND.test(reply.withoutEchoes())) return "It says that there is no such item.";

  const whole = wholeOf(reply, item);
  judgeEntry(reply, whole, item, connector);
  const isShortened =
    "maxReplyLength" in expect && saysCut(reply, capText, (words) => census.textOf(item).includes(words));
  const passages = [...passagesOf(expect), ...(item.edge ? detailsOf(reply, expect) : [])];
  requirePassages(reply, isShortened ? passages.slice(0, 1) : passages);
  if (expect.type === "note" && expect.namesakes) new Listing(reply, census).forbidBeyond([item]);
  if (expect.type === "contact") requireTypes(reply, expect);
  if (item.kind !== "note" && !item.edge) requireDate(reply, whole, item);
  return isShortened ? "Shortened, and says so." : "The text.";
}

/** The fullest form of the reply. */
export function wholeOf({ forms }: Reply, item: Item): string {
  return withoutIds(
    forms.reduce((longest, form) => (form.length > longest.length ? form : longest), ""),
    item,
  );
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
    throw new Failure(
      `No value is marked as "${missing}".`,
      "Each number and address with its type",
      reply,
    ).because("The numbers and addresses of a contact are shown without their types.");
}
