import type { ContentBlock } from "@modelcontextprotocol/client";
import type { ConnectorConfig } from "../../provisioners/connector-schema.js";
import { collapse, leavesOf, literal, unfold } from "../text.js";

/** What was asked: a tool, a resource or a prompt. */
export interface Call {
  readonly name: string;
  readonly args: Record<string, unknown>;
}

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
  private readonly collapsed: string;
  private readonly sent: string;

  constructor(
    readonly call: Call,
    answer: Answer,
    { ignore, errorText }: Pick<ConnectorConfig, "ignore" | "errorText">,
  ) {
    const texts = answer.content.flatMap((block) => this.take(block));
    const kept = (text: string): string => (ignore ? text.replace(new RegExp(ignore, "gmu"), "") : text);
    const { structuredContent } = answer;
    const structured = structuredContent === undefined ? [] : [structuredContent];
    const isError = errorText && texts.some((text) => new RegExp(errorText, "u").test(text));

    this.refusal = answer.refusal ?? (isError ? "errorText" : undefined);
    this.structuredContent = structuredContent;
    this.raw = [...texts, ...structured.map((value) => JSON.stringify(value, withoutBinaries))].join("\n");
    this.json = [...texts.map(kept).flatMap(parsed), ...structured];
    const forms = [...texts, ...leavesOf(this.json).filter((leaf) => !isBase64(leaf))].map(kept);
    this.text = [...forms, ...forms.filter((form) => /^BEGIN:V/m.test(form)).map(decodeLines)].join("\n");
    this.collapsed = collapse(this.text);
    this.sent = collapse(leavesOf(call.args).join("\n"));
  }

  /** White space aside. */
  holds(passage: string): boolean {
    return this.collapsed.includes(collapse(passage));
  }

  /** Like `holds`, but what the call itself contained proves nothing, since servers echo it. */
  reveals(passage: string): boolean {
    const text = collapse(passage);
    if (!this.sent.includes(text)) return this.holds(text);
    // A title may be the beginning of the word that was searched for.
    const whole = new RegExp(String.raw`(?<![\p{L}\p{N}])${literal(text)}(?![\p{L}\p{N}])`, "u");
    return whole.test(this.collapsed) && !whole.test(this.sent);
  }

  toString(): string {
    const binaries = this.binaries.map((one) => `[${one.kind} ${one.mediaType}, ${one.bytes.length} bytes]`);
    const parts = [this.refusal ? `[${this.refusal}]` : "", ...binaries, this.raw];
    return parts.filter(Boolean).join(" ") || "[no content]";
  }

  private take(block: ContentBlock): string[] {
    if (block.type === "text") return [block.text];
    if (block.type === "resource_link") return [`${block.name} ${block.uri}`];
    const source = block.type === "resource" ? block.resource : block;
    if ("text" in source) return [source.text];
    const bytes = Buffer.from("blob" in source ? source.blob : source.data, "base64");
    this.binaries.push({ kind: block.type, mediaType: source.mimeType ?? "", bytes });
    return [];
  }
}

function parsed(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

function decodeLines(text: string): string {
  return unfold(text).replace(/\\([,;\\nN])/g, (_, sign: string) => (/n/i.test(sign) ? "\n" : sign));
}

/** Servers repeat binary content in structuredContent, where it would only slow every match. */
function isBase64(text: string): boolean {
  return text.length > 4096 && !/[^A-Za-z0-9+/=]/.test(text);
}

function withoutBinaries(_: string, value: unknown): unknown {
  return typeof value === "string" && isBase64(value) ? "[base64]" : value;
}
