import { messageOf } from "../support/errors.js";
import { printable } from "../support/printable.js";
import type { FieldChange, ItemChange } from "./change.js";

const MOST_CHANGES = 50;
const LONGEST_VALUE = 160;
/** How much of a long value is shown before the place where it begins to differ. */
const LEAD = 40;

/** A diff for people: a line for each item, and under it each field's old and new value. */
export function describeChanges(changes: readonly ItemChange[], most = MOST_CHANGES): string[] {
  const lines = changes.slice(0, most).flatMap((change) => {
    // That an item is gone says all about its fields.
    const fields = change.action === "deleted" ? [] : Object.entries(change.fields);
    return [headOf(change), ...fields.flatMap(([name, field]) => describeField(name, field))];
  });
  const more = changes.length > most ? [`… and ${changes.length - most} more`] : [];
  return [...lines, ...more].map(printable);
}

function headOf({ action, kind, id, path, from }: ItemChange): string {
  return `${action} ${kind} ${from === undefined ? "" : `${from} → `}${path}${id === undefined ? "" : ` (${id})`}`;
}

function describeField(name: string, { before, after }: FieldChange): string[] {
  const [old = "", now = ""] = [before, after].map((value) => (value === null ? "" : JSON.stringify(value)));
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const start = Math.max(old.length, now.length) > LONGEST_VALUE ? Math.max(0, same - LEAD) : 0;
  const cut = (text: string): string =>
    (start > 0 ? "…" : "") +
    text.slice(start, start + LONGEST_VALUE).replace(/^\p{Cs}|\p{Cs}$/gu, "") +
    (text.length > start + LONGEST_VALUE ? "…" : "");
  return [...(old ? [`  - ${name}: ${cut(old)}`] : []), ...(now ? [`  + ${name}: ${cut(now)}`] : [])];
}

interface Changing {
  readonly user: string;
  changes(): Promise<readonly ItemChange[]>;
}

/** For the report of a failed test, which this must not hide: it never throws. */
export async function whatChanged(
  account: Changing & { readonly people: readonly Changing[] },
): Promise<string> {
  const parts = [account, ...account.people].map(async (one) => {
    try {
      const lines = describeChanges(await one.changes()).map((line) => `  ${line}`);
      if (lines.length > 0) return [`The test changed this in the account ${one.user}:`, ...lines];
      return one === account ? [`The test changed nothing in the account ${one.user}.`] : [];
    } catch (error) {
      return [`What the test changed in the account ${one.user} is not known. ${messageOf(error)}`];
    }
  });
  return (await Promise.all(parts)).flat().join("\n");
}
