// Which fields of an item differ between two moments.
import { isDeepStrictEqual } from "node:util";
import type { FieldChange } from "../../core/changes/change.js";
import { messageAt } from "../../core/manifest/maildir.js";
import { sha1, sha256 } from "../../core/support/hash.js";
import { compareLines } from "./compare-dav.js";
import { placeOf, type Entry, type Setting } from "./entry.js";
import { filingOf, readingOf, textIn } from "./read.js";

type Values = Readonly<Record<string, unknown>>;
type Fields = Record<string, FieldChange>;

interface View {
  readonly values: Values;
  /** Any write moves these, so they show only where nothing else does, not even a move. */
  readonly stamps: Values;
}

const NOTHING: View = { values: {}, stamps: {} };
/** The order of an event's or a card's lines means nothing. */
const UNORDERED = /^(categories|attendees|emails|phones|typedPhones|typedAddresses|members)$/;

/** @param before Undefined for an item that was created, and `after` for one that was deleted. */
export async function fieldsBetween(
  before: Entry | undefined,
  after: Entry | undefined,
  setting: Setting,
): Promise<Fields> {
  const old = before ? await viewOf(before, setting) : NOTHING;
  const now = after ? await viewOf(after, setting) : NOTHING;
  const told = differences(old.values, now.values);
  // It is only the first of a card's addresses.
  if (!told.typedAddresses) delete told.address;
  const isDav = ["event", "task", "contact"].includes((before ?? after)?.kind ?? "");
  const isParsed = old.values.problem === undefined && now.values.problem === undefined;
  const texts = [before?.bytes?.toString() ?? "", after?.bytes?.toString() ?? ""] as const;
  const lines = isDav ? compareLines(...texts, isParsed ? told : undefined) : undefined;
  // Against an item that cannot be parsed, every field would seem lost. Its lines say what is.
  const { problem } = told;
  const fields = { ...(isDav && !isParsed ? problem && { problem } : told), ...lines?.fields };
  if (Object.keys(fields).length > 0 || !before || !after || placeOf(before) !== placeOf(after))
    return fields;
  const stamps = { ...differences(old.stamps, now.stamps), ...lines?.stamps };
  // Dovecot moves a mail out of new/ as soon as a client looks at the mailbox.
  if (after.imapUid !== undefined) delete stamps.new;
  return stamps;
}

function differences(before: Values, after: Values): Fields {
  const fields: Fields = {};
  const isWhole = before === NOTHING.values || after === NOTHING.values;
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [old, now] = [plain(before[name]), plain(after[name])];
    const isIdle =
      isWhole && [old, now].every((value) => ["null", '""', "[]", "false"].includes(JSON.stringify(value)));
    const [one, other] = [old, now].map((value) =>
      Array.isArray(value) && UNORDERED.test(name) ? value.map((part) => JSON.stringify(part)).sort() : value,
    );
    if (!isIdle && !isDeepStrictEqual(one, other)) fields[name] = { before: old, after: now };
  }
  return fields;
}

/** As JSON has it, so that Python and the command line get the same. */
function plain(value: unknown): unknown {
  return typeof value === "object" ? JSON.parse(JSON.stringify(value)) : (value ?? null);
}

async function viewOf(entry: Entry, setting: Setting): Promise<View> {
  const { kind, path, bytes, note, stat } = entry;
  if (stat) {
    const { size, modified, favorite, tags } = stat;
    const checksum = bytes ? sha1(bytes) : stat.sha1;
    const text = textIn(bytes);
    const content = text === undefined ? { size, sha1: checksum } : { text };
    return { values: { ...content, favorite: favorite && true, tags }, stamps: { sha1: checksum, modified } };
  }
  const { expect, problem, uid } = await readingOf(entry, setting);
  const values: Values = { ...expect, type: undefined, problem };
  if (note) {
    const { title, created, modified, trashed, mediaType, tags, columns } = note;
    const titles = tags.map((tag) => tag.title).sort();
    const own = {
      title,
      ...values,
      unlisted: undefined,
      tags: titles,
      trashed,
      created,
      mediaType,
      ...columns,
    };
    return { values: own, stamps: { modified, completed: note.todo?.completed } };
  }
  if (kind !== "mail") return { values: { uid, ...values }, stamps: {} };
  const filing = { ...filingOf(entry), folder: undefined };
  return {
    values: { ...values, ...filing },
    stamps: { new: messageAt(path)?.isNew, sha256: bytes && sha256(bytes) },
  };
}
