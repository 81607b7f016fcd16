// As Joplin, Obsidian and site generators write it. It stays in the body, so that nothing is lost.
import { parseDocument, type Document } from "yaml";
import { isRecord } from "../../../core/support/json.js";
import { formatInstant, isReal } from "../../../seeds/dates.js";
import type { Source } from "../source.js";
import type { Facts } from "./seed.js";

export function frontMatterOf(body: string, { warn }: Source): Partial<Facts> {
  const [, yaml = ""] = /^--- *\n(.{0,20000}?)\n(?:---|\.\.\.) *(?:\n|$)/s.exec(body) ?? [];
  const document = parseDocument(yaml, { schema: "failsafe", logLevel: "error" });
  const { parsed, errorLine } = valueOf(document);
  // Two rulers with prose between them are no front matter.
  if (errorLine !== undefined && /^(title|tags|created|updated):/im.test(yaml))
    warn(`has front matter that is not YAML in line ${errorLine + 1}, so it is not used.`);
  const values = new Map(
    Object.entries(isRecord(parsed) ? parsed : {}).map(([key, value]) => [key.toLowerCase(), value]),
  );

  const instantAt = (...keys: string[]): string | undefined => {
    const key = keys.find((one) => values.get(one));
    const instant = key && instantOf(values.get(key));
    if (key && !instant)
      warn(`has no date such as 2026-03-01 or 2026-03-01T09:00:00Z in \`${key}\`, so it is not used.`);
    return instant;
  };
  const [title, isDone] = [values.get("title"), values.get("completed?")];
  return {
    title: typeof title === "string" && title !== "" ? title : undefined,
    tags: tagsOf(values.get("tags") ?? values.get("keywords")),
    created: instantAt("created", "created_at", "date"),
    modified: instantAt("updated", "updated_at", "lastmod"),
    todo:
      typeof isDone === "string"
        ? { due: instantAt("due"), completed: /^(y|yes|true|1)$/i.test(isDone) }
        : undefined,
  };
}

function valueOf(document: Document): { parsed?: unknown; errorLine?: number } {
  const [error] = document.errors;
  if (error) return { errorLine: error.linePos?.[0].line ?? 0 };
  try {
    return { parsed: document.toJS() };
  } catch {
    // A value that begins with * is an alias, and fails only here.
    return { errorLine: 1 };
  }
}

function tagsOf(value: unknown): string[] {
  const names: unknown[] = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return names.filter((tag) => typeof tag === "string");
}

/** A time with no zone counts as UTC, so that it is the same on every machine. */
function instantOf(value: unknown): string | undefined {
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(String(value)) ??
    [];
  const milliseconds = Date.parse(`${day ?? ""}T${time}${zone}`);
  return day && isReal(day) && milliseconds > 0 ? formatInstant(milliseconds) : undefined;
}
