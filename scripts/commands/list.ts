import type { ListedItem } from "../../core/operations/list.js";
import { printable } from "../../core/support/printable.js";
import type { Command } from "../command.js";
import { count } from "../render.js";

/** One long id must not push every description off the screen. */
const WIDEST_COLUMN = 36;
const NARROWEST_ABOUT = 30;

export const list: Command = {
  name: "list",
  summary: "show the items that fit all words, or the one with this id; needs no server",
  operands: "[words...]",
  listFlags: {
    "--kind <kinds>": "any of file,mail,event,task,contact,note",
    "--quirk <names>": "only the items of these quirks",
  },
  async run({ open, options, operands: words }) {
    const { kind: kinds, quirk: quirks } = options;
    const listing = await (await open()).list({ ...options, words, kinds, quirks });
    const { items, fillerLeftOut } = listing;
    const named = words.length === 1 ? items.find(({ id }) => id === words[0]) : undefined;
    if (named) return { json: listing, lines: await inFull(named), essential: true };
    const summary = [
      items.length > 0
        ? `${count(items.length, "item")}. \`mcptest list ID\` shows one in full.`
        : "No item fits.",
      ...(fillerLeftOut > 0 ? [`\`--preset large\` shows ${count(fillerLeftOut, "filler item")} more.`] : []),
    ];
    const lines = [...tableOf(items, process.stdout.columns), ...(options.quiet ? [] : [summary.join(" ")])];
    return { json: listing, lines, essential: true };
  },
};

/** @param screen The width of the terminal. In a pipe there is none, and nothing is cut. */
function tableOf(items: readonly ListedItem[], screen: number | undefined): string[] {
  if (items.length === 0) return [];
  const rows = [
    ["ID", "KIND", "PRESET", "ABOUT"],
    ...items.map(({ id, kind, preset, about }) => [id, kind, preset, about].map(printable)),
  ];
  const widths = [0, 1, 2].map((column) =>
    rows.reduce((most, row) => Math.min(Math.max(most, row[column]?.length ?? 0), WIDEST_COLUMN), 0),
  );
  return rows.map((row) => {
    const start = widths.map((width, column) => `${row[column]?.padEnd(width) ?? ""}  `).join("");
    const about = row[3] ?? "";
    const room = screen ? Math.max(screen - start.length, NARROWEST_ABOUT) : Infinity;
    return (start + (about.length > room ? `${about.slice(0, room - 1)}…` : about)).trimEnd();
  });
}

async function inFull(item: ListedItem): Promise<string[]> {
  const { stringify } = await import("yaml");
  const { expect, ...facts } = item;
  const text = stringify({ ...facts, expect }, { lineWidth: 0, aliasDuplicateObjects: false });
  return text.trimEnd().split("\n").map(printable);
}
