import { readFile } from "node:fs/promises";
import { parse as parsePath } from "node:path";
import { parseDocument } from "yaml";
import { isRecord } from "../../../core/support/json.js";
import { decode } from "../../../core/support/text-file.js";
import { note, notebook } from "../../../seeds/builders.js";
import { FIXED_INSTANT, formatInstant, isReal } from "../../../seeds/dates.js";
import type { ContainerSeed, Seed } from "../../../seeds/seed.js";
import { Flaw, labelOf, type Source } from "../source.js";

export function notebookAt(folders: readonly string[]): ContainerSeed {
  return notebook(folders.join("/"));
}

export async function readNote(source: Source): Promise<Seed[]> {
  const { name, folders, path } = source;
  if (folders.length === 0)
    throw new Flaw("must lie in a folder, which names its notebook, such as notes/Ideas/.");
  const bytes = await readFile(path);
  const body = decode(bytes)?.replace(/\r\n?/g, "\n");
  if (body === undefined || body.includes("\0"))
    throw new Flaw("is not text in UTF-8 or UTF-16. Save it as UTF-8.");
  const { title, tags, ...others } = frontMatterOf(body, source);
  const [created, updated] = ["created", "updated"].map((key) => {
    const instant = instantOf(others[key]);
    if (others[key] && !instant)
      source.warn(`has no date such as 2026-03-01 or 2026-03-01T09:00:00Z in \`${key}\`, so it is not used.`);
    return instant;
  });
  const label = labelOf(source);
  const seed = note(name, folders.join("/"), {
    ...label,
    title: typeof title === "string" && title !== "" ? title : parsePath(name).name,
    body,
    created: created ?? updated ?? FIXED_INSTANT,
    modified: updated,
    tags: tagsOf(tags),
  });
  return [{ ...seed, ...label }];
}

/** As Joplin and Obsidian write it. It stays in the body, so that nothing is lost. */
function frontMatterOf(body: string, { warn }: Source): Record<string, unknown> {
  const [, yaml] = /^--- *\n(.{0,20000}?)\n--- *(?:\n|$)/s.exec(body) ?? [];
  const document = parseDocument(yaml ?? "", { schema: "failsafe" });
  const [error] = document.errors;
  // Two rulers with prose between them are no front matter.
  if (error && /^(title|tags|created|updated):/m.test(yaml ?? ""))
    warn(
      `has front matter that is not YAML in line ${(error.linePos?.[0].line ?? 0) + 1}, so it is not used.`,
    );
  const value: unknown = error ? undefined : document.toJS();
  return isRecord(value) ? value : {};
}

/** Joplin trims a tag, and takes two that differ in case for one. */
function tagsOf(value: unknown): string[] {
  const names: unknown[] = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  const tags = names.flatMap((tag) => (typeof tag === "string" ? tag.trim().toLowerCase() : ""));
  return [...new Set(tags)].filter(Boolean);
}

/** A time with no zone counts as UTC, so that it is the same on every machine. */
function instantOf(value: unknown): string | undefined {
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(String(value)) ??
    [];
  const milliseconds = Date.parse(`${day ?? ""}T${time}${zone}`);
  return day && isReal(day) && milliseconds > 0 ? formatInstant(milliseconds) : undefined;
}
