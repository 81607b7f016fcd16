// What the replies tell about a server's habits.
import { randomBytes } from "node:crypto";
import { randomWord } from "../client/trial.js";
import { firstSpanOf, startsAt, type Span } from "../judges/times.js";
import { listingOf } from "../layers/asking.js";
import { windowAround } from "../layers/scopes.js";
import { placeholdersIn, type Values } from "../mapping/placeholders.js";
import { collectionOf } from "../mapping/collections.js";
import { placeOf, subjectOf } from "../mapping/subjects.js";
import type { Draft } from "./draft.js";
import type { Probe } from "./probe.js";
import { plainItemsOf } from "./samples.js";

/** A reply that shows no seeded item may be somebody's data, so it only chooses among patterns of our own. */
const ERROR_TEXTS = [
  "^Error:",
  String.raw`^\W*(Error|ERROR|Fehler|FEHLER)\b`,
  String.raw`^\W*(Failed|Could not|Cannot|Unable to|Invalid|Unknown|No such)\b`,
  String.raw`^\{\s*"(error|fehler)"`,
  String.raw`^\{[^{\[]*"(success|ok)":\s*false`,
  String.raw`^\{[^{\[]*"status":\s*"error"`,
  String.raw`^\{[^{\[]*"error":\s*["{]`,
  String.raw`^[^\n{\[]{0,120}\b(not found|does not exist|nicht gefunden|existiert nicht)\b[^\n]*$`,
  String.raw`^[^\n]{0,8}(不存在|失败|错误)`,
];

/** Asks each proven read for what does not exist. */
export async function learnErrorText(probe: Probe, draft: Draft): Promise<void> {
  const fits = (pattern: string, text: string): boolean => new RegExp(pattern, "u").test(text);
  const usable = ERROR_TEXTS.filter((pattern) => !draft.proofs.some(({ reply }) => fits(pattern, reply.raw)));
  const found = new Set<string>();
  let isUnknown = false;
  for (const { operation, mapping, item } of draft.proofs) {
    const inputs = nonsenseFor(
      placeholdersIn(mapping),
      collectionOf(probe.connector.setting, subjectOf(item), item),
    );
    if (Object.keys(inputs).length === 0) continue;
    const reply = await probe.call(operation, mapping, item, inputs);
    if (!reply || reply.refusal) continue;
    // structuredContent follows the text on a line of its own.
    const texts = [reply.raw, reply.raw.replace(/\n\{[^\n]*$/, "")];
    const pattern = usable.find((one) => texts.some((text) => fits(one, text)));
    if (pattern) found.add(pattern);
    else isUnknown ||= operation.endsWith(".read");
  }
  if (found.size > 0) draft.traits.errorText = [...found].join("|");
  else if (isUnknown)
    draft.remarks.set(
      "ops",
      "A read of a missing item gave no error. If errors come as ordinary text, set errorText.",
    );
}

/** A missing item, or else a missing collection and a start that is no time. */
function nonsenseFor(placeholders: readonly string[], collection: Values): Values {
  const missing = (name: string): string | number => {
    // A made-up address stays within the account, so that it leads the server nowhere else.
    const [, form] = /\.(url|path)$/.exec(name) ?? [];
    const home = collection[`calendar.${form}`] ?? collection[`addressbook.${form}`] ?? "";
    if (name === "item.imapUid") return 2 ** 31 - 1;
    return name.endsWith(".id") ? randomBytes(16).toString("hex") : `${home}${randomWord()}`;
  };
  const inAccount = placeholders.filter(
    (name) => !name.endsWith(".url") || Object.keys(collection).length > 0,
  );
  const items = inAccount.filter((name) => /^(item\.(?!etag)|attachment\.id|path$|name$)/.test(name));
  const others = inAccount.filter((name) =>
    /^(start|calendar\.|addressbook\.|notebook\.|folder$)/.test(name),
  );
  return Object.fromEntries((items.length > 0 ? items : others).map((name) => [name, missing(name)]));
}

/** Asks for a later occurrence of a series, and sees whether the reply has that one or the first. */
export async function learnRecurrence(probe: Probe, draft: Draft): Promise<void> {
  const { connector } = probe;
  const list = draft.proofOf("events.list");
  const series = plainItemsOf(connector.setting.manifest, "events").find(
    (item) =>
      list &&
      placeOf(item) === placeOf(list.item) &&
      item.expect.type === "event" &&
      !item.expect.allDay &&
      item.expect.occurrences.length > 1,
  );
  if (!list || !series) return;
  const event = connector.setting.manifest.expect(series.id, "event");
  const [first, later] = [firstSpanOf(event), event.occurrences[1]];
  const reply = later && (await probe.call("events.list", list.mapping, series, windowAround(later)));
  if (!first || !later || !reply) return;
  const entries = listingOf(connector, "events.list", reply).recordsOf(series);
  const isAt = (span: Span): boolean => entries.some((entry) => startsAt(reply, entry, event, span));
  if (isAt(later) || !isAt(first)) return;
  draft.traits.recurrence = "series";
  draft.remarks.set(
    "recurrence",
    "It lists a repeating event with its first date. If that is a fault, remove this.",
  );
}
