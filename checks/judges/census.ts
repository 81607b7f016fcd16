import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item } from "../../core/manifest/schema.js";
import { idsOf, itemsOf, placeOf, titleOf, type Subject } from "../mapping/subjects.js";
import { append, collapse, leavesOf } from "../text.js";

/** A Latin word, or any one other character, since some scripts have no spaces. */
const TOKEN = /[\p{sc=Latin}\p{N}\p{M}]+|\S/gu;
const WORD = /[\p{L}\p{N}]/u;
/** How many tokens of punctuation may lie between a sign and the word next to it. */
const GAP = 3;

/** A text by which a reply can show an item. Only a title can belong to several. */
export interface Sign {
  readonly text: string;
  readonly kind: "marker" | "id" | "title";
  readonly items: Item[];
  /** The words beside it wherever another item's text has it, such as the "Re" before a subject. */
  readonly quoted: Set<string>;
}

export interface Mention {
  readonly sign: Sign;
  readonly line: number;
}

interface Node {
  next?: Map<string, Node>;
  signs?: Sign[];
}

const built = new WeakMap<Manifest, Map<Subject, Census>>();

/** The seeded items of one subject, indexed so that one pass over a reply finds them all. */
export class Census {
  readonly places = new Map<string, Item[]>();
  private readonly root: Node = {};
  private readonly titles = new Map<Item, Sign>();
  private readonly texts = new Map<Item, string>();

  constructor(readonly items: readonly Item[]) {
    for (const item of items) {
      append(this.places, placeOf(item), item);
      this.texts.set(item, leavesOf([titleOf(item), item.expect]).join("\n"));
      this.add(item.marker ?? "", "marker", item);
      for (const id of idsOf(item)) this.add(id, "id", item);
      const title = this.add(titleOf(item), "title", item);
      if (title) this.titles.set(item, title);
    }
    for (const item of items) {
      const own = this.titles.get(item);
      // A listing of files has their names and none of their text.
      this.walk(item.kind === "file" ? titleOf(item) : this.textOf(item), ({ sign }, neighbours) => {
        if (sign !== own && sign.items[0] !== item) for (const one of neighbours) sign.quoted.add(one);
      });
    }
  }

  static of(manifest: Manifest, subject: Subject): Census {
    const all = built.get(manifest) ?? new Map<Subject, Census>();
    const census = all.get(subject) ?? new Census(itemsOf(manifest, subject));
    built.set(manifest, all.set(subject, census));
    return census;
  }

  /** All that the item says. */
  textOf(item: Item): string {
    return this.texts.get(item) ?? "";
  }

  titleSignOf(item: Item): Sign | undefined {
    return this.titles.get(item);
  }

  /** Each place where a sign stands for its item, rather than within the words of another. */
  mentionsIn(text: string): Mention[] {
    const mentions: Mention[] = [];
    this.walk(text, (mention, neighbours) => {
      if (!neighbours.some((one) => mention.sign.quoted.has(one))) mentions.push(mention);
    });
    return mentions;
  }

  private add(text: string, kind: Sign["kind"], item: Item): Sign | undefined {
    if (!/[^\s\p{P}]/u.test(text)) return undefined;
    let node = this.root;
    for (const token of tokensOf(text)) {
      const next = node.next?.get(token) ?? {};
      (node.next ??= new Map()).set(token, next);
      node = next;
    }
    const signs = (node.signs ??= []);
    const known = signs.find((sign) => sign.kind === kind);
    const sign = known ?? { text: collapse(text), kind, items: [], quoted: new Set<string>() };
    if (!known) signs.push(sign);
    sign.items.push(item);
    return sign;
  }

  private walk(text: string, visit: (mention: Mention, neighbours: string[]) => void): void {
    const rows = text.split("\n").map(tokensOf);
    for (const [line, tokens] of rows.entries()) {
      for (let start = 0; start < tokens.length; start++) {
        let node = this.root.next?.get(tokens[start] ?? "");
        for (let end = start + 1; node; node = node.next?.get(tokens[end++] ?? "")) {
          for (const sign of node.signs ?? []) visit({ sign, line }, neighboursOf(tokens, start, end));
        }
      }
    }
  }
}

function tokensOf(text: string): string[] {
  return text.normalize("NFC").match(TOKEN) ?? [];
}

/** The word before and the word after, each with the punctuation between. */
function neighboursOf(tokens: readonly string[], start: number, end: number): string[] {
  const upToWord = (side: string, run: string[]): string[] => {
    const word = run.findIndex((token) => WORD.test(token));
    return word < 0 ? [] : [side + run.slice(0, word + 1).join(" ")];
  };
  return [
    ...upToWord("<", tokens.slice(Math.max(0, start - GAP - 1), start).reverse()),
    ...upToWord(">", tokens.slice(end, end + GAP + 1)),
  ];
}
