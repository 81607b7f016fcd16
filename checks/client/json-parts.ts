// Finds the JSON in a reply's text, so that it is judged field by field.
import { isRecord } from "../../core/support/json.js";

interface Parts {
  readonly json: unknown[];
  /** The JSON values and the prose around them, in order. */
  readonly parts: unknown[];
}

/** JSON may come after prose, in a code fence, or as one value on each line. */
export function jsonPartsOf(text: string): Parts {
  const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1;
  const [onOwnLine, inLine] = [/^[ \t]*[[{]/m, /\[?\s*\{\s*"/].map((start) => start.exec(text)?.index);
  // A few braces at the end of a long text are a part of that text.
  const isMost = inLine !== undefined && end - inLine > text.length / 2;
  for (const [from, to] of [[0, text.length], [onOwnLine ?? 0, end], ...(isMost ? [[inLine, end]] : [])]) {
    const [value] = parsed(text.slice(from, to));
    if (value === undefined) continue;
    const inner = unwrapped(value);
    return {
      json: [value],
      parts: [text.slice(0, from), inner, text.slice(to)].filter((part) => part !== ""),
    };
  }
  const parts = text.split("\n").map((line) => (line.startsWith('{"') && parsed(line)[0]) || line);
  const json = parts.filter(isRecord);
  return json.length > 0 ? { json, parts } : { json: [], parts: [text] };
}

/** Frameworks wrap a tool's text as `{ "result": "…" }`, also where that text is JSON. */
export function unwrapped(value: unknown): unknown {
  const [only, ...more] = isRecord(value) ? Object.values(value) : [value];
  if (typeof only !== "string" || more.length > 0 || !/[[{]/.test(only)) return value;
  const { json, parts } = jsonPartsOf(only);
  return json.length > 0 ? parts : value;
}

function parsed(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}
