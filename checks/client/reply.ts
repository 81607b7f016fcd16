import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ContentBlock } from "@modelcontextprotocol/client";
import { isRecord } from "../../core/support/json.js";
import { literal } from "../../core/support/wildcard.js";
import type { ConnectorConfig } from "../../project/config/connector-schema.js";
import { jsonPartsOf, unwrapped } from "./json-parts.js";
import { collapse, leavesOf, unfold } from "../text.js";
import type { Call } from "../verdict.js";

export interface Answer {
  readonly content: readonly ContentBlock[];
  readonly structuredContent?: unknown;
  readonly refusal?: "isError" | "protocolError" | "errorText" | "httpError";
}

export interface Binary {
  readonly kind: "image" | "audio" | "resource";
  readonly mediaType: string;
  readonly bytes: Buffer;
}

const COMPONENT = /^BEGIN:V/m;

/** A server's answer, in the forms that it is judged in. */
export class Reply {
  readonly refusal: Answer["refusal"];
  readonly structuredContent: unknown;
  readonly binaries: Binary[] = [];
  /** All text as it came, for reports and the search for leaks. */
  readonly raw: string;
  /** The JSON values in it. */
  readonly json: unknown[];
  /** Without what `ignore` drops, and with JSON and iCalendar decoded. */
  readonly text: string;
  /** The text blocks, and structuredContent, each whole and once, with JSON as lines of `key: value`. */
  readonly forms: string[];
  /** The values of the call's arguments, one a line. */
  readonly sent: string;
  /** Those, and the settings that the server was given. */
  readonly told: string;
  private readonly collapsed: string;
  private readonly texts: readonly string[];

  constructor(
    readonly call: Call,
    answer: Answer,
    readonly config: ConnectorConfig,
  ) {
    const { ignore, errorText, command, env, headers } = config;
    const texts = answer.content.flatMap((block) => this.take(block));
    const kept = (text: string): string => (ignore ? text.replace(new RegExp(ignore, "gmu"), "") : text);
    const { structuredContent } = answer;
    const structured = structuredContent === undefined ? [] : [structuredContent];
    const isError = errorText && texts.some((text) => new RegExp(errorText, "u").test(text));

    this.texts = texts;
    this.refusal = answer.refusal ?? (isError ? "errorText" : undefined);
    this.structuredContent = structuredContent;
    this.raw = [...texts, ...structured.map((value) => JSON.stringify(value, withoutBinaries))].join("\n");
    const blocks = texts.map(kept).map(jsonPartsOf);
    const values = [...blocks.flatMap(({ json }) => json), ...structured];
    this.json = values.map(unwrapped);
    this.forms = [blocks.flatMap(({ parts }) => parts), structured.map(unwrapped)]
      .filter((parts) => parts.length > 0)
      .map((parts) => kept(linesOf(parts).join("\n")));
    const leaves = leavesOf([values, this.json.filter((value) => !values.includes(value))]);
    const all = [...texts, ...leaves.filter((leaf) => !isBase64(leaf))].map(kept);
    this.text = [...all, ...all.filter((one) => COMPONENT.test(one)).map(decodeLines)].join("\n");
    this.collapsed = collapse(this.text);
    this.sent = leavesOf(call.args)
      .flatMap((value) => [...new Set([value, percentDecoded(value)])])
      .join("\n");
    this.told = leavesOf([this.sent, command, env, headers]).join("\n");
  }

  /** White space aside. */
  holds(passage: string): boolean {
    return this.collapsed.includes(collapse(passage));
  }

  /** Like `holds`, but what the call itself contained proves nothing, since servers echo it. */
  reveals(passage: string): boolean {
    const text = collapse(passage);
    const sent = collapse(this.sent);
    if (!sent.includes(text)) return this.holds(text);
    // A title may be the beginning of the word that was searched for.
    const whole = new RegExp(String.raw`(?<![\p{L}\p{N}])${literal(text)}(?![\p{L}\p{N}])`, "u");
    return whole.test(this.collapsed) && !whole.test(sent);
  }

  /** The server's own words: a file named "protected.pdf" is no notice that it is protected. */
  withoutEchoes(names: readonly string[] = [], text = this.forms.join("\n")): string {
    return [...this.sent.split("\n"), ...names]
      .flatMap((echo) => [echo, posix.basename(echo)])
      .filter((echo) => /\p{L}{3}/u.test(echo))
      .sort((a, b) => b.length - a.length)
      .reduce((rest, echo) => rest.replaceAll(echo, "…"), text);
  }

  toString(): string {
    const binaries = this.binaries.map((one) => `[${one.kind} ${one.mediaType}, ${one.bytes.length} bytes]`);
    const parts = [
      this.refusal ? `[${this.refusal}]` : "",
      ...binaries,
      this.repeatsItself ? this.texts.join("\n") : this.raw,
    ];
    return parts.filter(Boolean).join(" ") || "[no content]";
  }

  /** Servers are told to send structuredContent as text too, and some wrap their text as `{ result }`. */
  private get repeatsItself(): boolean {
    const [text, ...more] = this.texts;
    if (text === undefined || more.length > 0 || this.structuredContent === undefined) return false;
    const forms = [{ result: text }, ...this.json.slice(0, -1).flatMap((json) => [json, { result: json }])];
    return forms.some((form) => isDeepStrictEqual(form, this.structuredContent));
  }

  private take(block: ContentBlock): string[] {
    if (block.type === "text") return [block.text];
    if (block.type === "resource_link")
      return [
        [...new Set([block.title, block.name, block.uri, block.description])].filter(Boolean).join(" "),
      ];
    const source = block.type === "resource" ? block.resource : block;
    if ("text" in source) return [source.text];
    const bytes = Buffer.from("blob" in source ? source.blob : source.data, "base64");
    this.binaries.push({ kind: block.type, mediaType: source.mimeType ?? "", bytes });
    return [];
  }
}

/** The characters that a model is given. A client passes on the text or structuredContent, and pictures apart. */
export function lengthOf({ content, structuredContent }: Answer): number {
  const lengths = content.map((block) => {
    if (block.type === "resource_link") return JSON.stringify(block).length;
    const source = block.type === "resource" ? block.resource : block;
    return "text" in source ? source.text.length : 0;
  });
  const structured =
    structuredContent === undefined ? "" : JSON.stringify(structuredContent, withoutBinaries);
  return Math.max(
    lengths.reduce((sum, length) => sum + length, 0),
    structured.length,
  );
}

export function linesOf(value: unknown, label = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((inner) => linesOf(inner, label));
  if (!isRecord(value)) return [label + decodeLines(String(value))];
  const fields = Object.entries(value).flatMap(([key, inner]) => linesOf(inner, `${key}: `));
  return label ? [`${label}{`, ...fields] : fields;
}

/** Unfolds and unescapes iCalendar and vCard, and leaves other text as it is. */
export function decodeLines(text: string): string {
  if (!COMPONENT.test(text)) return text;
  return unfold(text).replace(/\\([,;\\nN])/g, (_, sign: string) => (/n/i.test(sign) ? "\n" : sign));
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Servers repeat binary content in structuredContent, where it would only slow every match. */
function isBase64(text: string): boolean {
  return text.length > 4096 && !/[^A-Za-z0-9+/=]/.test(text);
}

function withoutBinaries(_: string, value: unknown): unknown {
  return typeof value === "string" && isBase64(value) ? "[base64]" : value;
}
