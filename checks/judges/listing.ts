import type { Item } from "../../core/manifest/schema.js";
import { Failure } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { titleOf, withoutIds } from "../mapping/subjects.js";
import { some } from "../text.js";
import type { Census, Mention, Sign } from "./census.js";
import { saysCut, withoutCursors } from "./cuts.js";
import { recordsOf, type Entry } from "./records.js";

/** A shorter title could be a word of the server's own. */
const TELLING_LENGTH = 12;
/** A few prove a reply wrong, and each costs a pass over the other items' text. */
const MOST_SUSPECTS = 50;

/** Which of the seeded items a reply shows. What the call itself held proves nothing, since servers echo it. */
export class Listing {
  private readonly counts = new Map<Sign, number>();
  private readonly echoed: Set<Sign>;
  private readonly byId = new Set<Item>();
  private readonly byMarker = new Set<Item>();

  constructor(
    readonly reply: Reply,
    readonly census: Census,
  ) {
    this.echoed = new Set(census.mentionsIn(reply.sent).map(({ sign }) => sign));
    for (const form of reply.forms) {
      const counts = new Map<Sign, number>();
      for (const { sign } of this.mentionsIn(form)) counts.set(sign, (counts.get(sign) ?? 0) + 1);
      for (const [sign, count] of counts) this.counts.set(sign, Math.max(count, this.counts.get(sign) ?? 0));
    }
    for (const { kind, items } of this.counts.keys())
      if (kind !== "title") for (const item of items) (kind === "id" ? this.byId : this.byMarker).add(item);
  }

  mentionsIn(text: string): Mention[] {
    return this.census.mentionsIn(withoutCursors(text)).filter(({ sign }) => !this.echoed.has(sign));
  }

  shows(item: Item): boolean {
    return this.among([item]).length > 0;
  }

  /** Items that share a title each need their id, or where the reply gives none, a mention of their own. */
  among(items: readonly Item[]): Item[] {
    const left = new Map<Sign, number>();
    const take = (item: Item): boolean => {
      const title = this.census.titleSignOf(item);
      if (!title) return false;
      const count =
        left.get(title) ??
        (title.items.some((one) => this.byId.has(one)) ? 0 : (this.counts.get(title) ?? 0));
      left.set(title, count - 1);
      return count > 0;
    };
    for (const item of items) if (this.isNamed(item)) take(item);
    return items.filter((item) => this.isNamed(item) || take(item));
  }

  lacking(items: readonly Item[]): Item[] {
    const shown = new Set(this.among(items));
    return items.filter((item) => !shown.has(item));
  }

  require(items: readonly Item[]): void {
    const missing = this.lacking(items);
    if (missing.length === 0) return;
    const detail = `The reply lacks ${some(missing.map(({ id }) => id))}.`;
    throw new Failure(
      detail,
      `The marker, id or title of each: ${some(missing.map(titleOf))}`,
      this.reply,
    ).because("A reply does not show the item that was asked for.");
  }

  /** @param allowed The items that belong in the reply, which may mention the others. */
  forbidBeyond(allowed: readonly Item[]): void {
    const own = new Set(allowed);
    const extra = [...this.counts.keys()]
      .filter(({ kind, text }) => kind !== "title" || text.length >= TELLING_LENGTH)
      .filter(({ items }) => !items.some((item) => own.has(item)))
      .slice(0, MOST_SUSPECTS)
      .filter(({ text }) => !allowed.some((item) => this.census.textOf(item).includes(text)));
    const isCursor =
      extra.length === 1 && extra[0]?.kind === "id" && saysCut(this.reply, undefined, () => false);
    if (extra.length === 0 || isCursor) return;
    const ids = new Set(extra.flatMap(({ items }) => items[0]?.id ?? []));
    throw new Failure(`The reply also has ${some([...ids])}.`, "Only what was asked for", this.reply).because(
      "A list or a search gives items that were not asked for.",
    );
  }

  /** The parts of the reply that describe the item, so that a neighbour's values do not count. */
  recordsOf(item: Item): string[] {
    const records = recordsOf(this.reply, (text) => this.mentionsIn(text));
    const title = this.census.titleSignOf(item);
    const isOwn = (sign: Sign): boolean => sign.kind !== "title" && sign.items.includes(item);
    const byTitle = title?.items.length === 1 || !this.isNamed(item);
    const countIn = ({ signs }: Entry): number =>
      new Set(signs.filter((sign) => isOwn(sign) || (byTitle && sign === title))).size;
    const about = records.filter((record) => countIn(record) > 0);
    // A preview may link to a note or repeat its title. Its own entry is the first that has most of its signs.
    const chosen = item.kind === "note" ? about.sort((a, b) => countIn(b) - countIn(a)).slice(0, 1) : about;
    return chosen.map(({ text }) => withoutIds(text, item));
  }

  private isNamed(item: Item): boolean {
    return this.byId.has(item) || this.byMarker.has(item);
  }
}
