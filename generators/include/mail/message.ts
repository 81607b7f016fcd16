// A mail's headers and parts, decoded.
import { Splitter, type SplitterChunk } from "@zone-eu/mailsplit";
import iconv from "iconv-lite";
import libmime from "libmime";
import addressparser from "nodemailer/lib/addressparser";
import { decode } from "../../../core/support/text-file.js";
import type { Mailbox } from "../../../seeds/content/mail.js";

export type MimeNode = Extract<SplitterChunk, { type: "node" }>;

/** One that holds no others. An attached message is one part. */
export interface Part {
  readonly node: MimeNode;
  readonly mediaType: string;
  readonly bytes: Buffer;
}

/** Not in UTF-16, and not with CR alone at its end. */
const FIRST_HEADER = /^[!-9;-~]+[ \t]*:[^\0\r\n]*(\r*\n|$)/;
/** An editor's byte order mark, and the line that begins a message in an mbox. */
const PREAMBLE = /^(?:\xef\xbb\xbf)?(?:>?From [^\n]*\n)*/;
/** Exchange writes it. libmime, which is iconv-lite with mail's names for charsets, turns it down. */
const UTF7 = /utf-?7$/i;
const UTF7_WORD = /=\?[\w-]*utf-?7\?([BQ])\?([^?]*)\?=/gi;
/** ISO-2022-JP is valid UTF-8 as well, and shows in this byte. */
const ESCAPE = 0x1b;

export class Message {
  private constructor(
    private readonly root: MimeNode,
    readonly parts: readonly Part[],
  ) {}

  /** Undefined where the bytes are no message. */
  static async parse(bytes: Buffer): Promise<Message | undefined> {
    const start = bytes.toString("latin1", 0, 10_000);
    const preamble = PREAMBLE.exec(start)?.[0].length ?? 0;
    if (!FIRST_HEADER.test(start.slice(preamble))) return undefined;
    const nodes = new Map<MimeNode, Buffer[]>();
    let body: Buffer[] = [];
    try {
      const splitter = new Splitter({ ignoreEmbedded: true }).end(bytes.subarray(preamble));
      for await (const chunk of splitter as AsyncIterable<SplitterChunk>) {
        if (chunk.type === "node") nodes.set(chunk, (body = []));
        else if (chunk.type === "body") body.push(chunk.value);
      }
    } catch {
      // Past the library's limits for headers and parts.
      return undefined;
    }
    const [root] = nodes.keys();
    const leaves = [...nodes].filter(([node]) => !node.multipart);
    return root && new Message(root, await Promise.all(leaves.map(([node, chunks]) => partOf(node, chunks))));
  }

  /** Unfolded, with its encoded words as they are. */
  header(name: string): string | undefined {
    return this.headers(name)[0];
  }

  mailboxes(name: string): Mailbox[] {
    return (
      addressparser(this.headers(name).join(), { flatten: true })
        // Some programs encode the address together with the name.
        .flatMap(({ name, address }) =>
          !address && name.startsWith("=?")
            ? addressparser(decodeWords(name), { flatten: true })
            : { name: decodeWords(name), address },
        )
        .map(({ name, address }) => ({ name, address }))
    );
  }

  /** Empty if the part has none. */
  nameOf(node: MimeNode): string {
    const [disposition, type] = ["content-disposition", "content-type"].map((name) =>
      libmime.parseHeaderValue(this.headers(name, node)[0] ?? ""),
    );
    return decodeWords(disposition?.params.filename ?? type?.params.name ?? "");
  }

  private headers(name: string, { headers } = this.root): string[] {
    return (headers ? headers.getList() : []).flatMap(({ key, line }) => {
      if (key !== name) return [];
      const bytes = Buffer.from(line.slice(line.indexOf(":") + 1).replace(/\r?\n/g, ""), "latin1");
      // Old programs write a header in the charset of the body, and do not say so.
      const charset = this.parts.find(({ node }) => node.charset)?.node.charset;
      return (
        (bytes.includes(ESCAPE) ? undefined : decode(bytes, "utf-8")) ?? textIn(bytes, charset || "")
      ).trim();
    });
  }
}

async function partOf(node: MimeNode, chunks: Buffer[]): Promise<Part> {
  const decoded = (await node.getDecoder().end(Buffer.concat(chunks)).toArray()) as Buffer[];
  const isInDigest =
    node.parentNode && node.parentNode.multipart === "digest" && !headerOf(node, "content-type");
  const mediaType = isInDigest ? "message/rfc822" : /^[^\s/]+\/[^\s;]+/.exec(node.contentType || "")?.[0];
  return { node, mediaType: mediaType ?? "text/plain", bytes: Buffer.concat(decoded) };
}

export function headerOf({ headers }: MimeNode, name: string): string {
  return headers ? headers.getFirst(name) : "";
}

export function textOf({ node, bytes }: Part): string {
  const text = textIn(bytes, node.charset || "");
  return node.flowed ? libmime.decodeFlowed(text, node.delSp) : text;
}

export function decodeWords(header: string): string {
  const inUtf8 = (_: string, encoding: string, word: string): string => {
    const text = textIn(Buffer.from(libmime.decodeWord("utf-8", encoding, word)), "utf-7");
    return libmime.encodeWord(text, "B");
  };
  return libmime.decodeWords(header.replace(UTF7_WORD, inUtf8));
}

function textIn(bytes: Buffer, label: string): string {
  if (UTF7.test(label)) return iconv.decode(bytes, "utf-7");
  const charset = /2022-?jp/i.test(label) ? "ISO-2022-JP" : libmime.normalizeCharset(label);
  if (!/^$|ascii/i.test(label) && (iconv.encodingExists(charset) || charset === "ISO-2022-JP"))
    return libmime.decodeWord(charset, "B", bytes.toString("base64"));
  // With no charset to go by, mail programs do the same.
  return decode(bytes, "utf-8") ?? iconv.decode(bytes, "windows-1252");
}
