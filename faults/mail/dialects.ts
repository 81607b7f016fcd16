// As much of IMAP and SMTP as it takes to tell where a command and its answer end.

/** What the server asks for, so that the command can go on. */
export type Prompt = "line" | "mail";

/** The meaning of a line from the server. One with none of these is a part of an answer. */
export interface Reply {
  readonly prompt?: Prompt;
  /** Set on the line that ends the command. */
  readonly status?: string | number;
  /** Set where the line is free text, in which "{3}" announces nothing. */
  readonly isText?: boolean;
}

export interface Dialect {
  /** Undefined for a line to which the server owes no answer that could be told from others. */
  commandIn(line: string): { readonly tag: string; readonly name: string } | undefined;
  replyIn(line: string, tag: string | undefined): Reply;
  /** The bytes that a line announces at its end, and whether a client waits for a prompt before it sends them. */
  literalAfter(line: string): { readonly size: number; readonly waits: boolean } | undefined;
  /** The status with which a server agrees to change the stream. */
  readonly agreed: string | number;
}

const imap: Dialect = {
  commandIn(line) {
    const [, tag, name] = /^([^\0- (){%*"\\+\x7f-\xff]{1,64}) ((?:UID )?\S+)/i.exec(line) ?? [];
    return tag && name ? { tag, name } : undefined;
  },
  replyIn(line, tag) {
    if (line.startsWith("+")) return { prompt: "line", isText: true };
    const [, given, status] = /^(\S+) (OK|NO|BAD|BYE|PREAUTH)\s/i.exec(line) ?? [];
    return { status: given === tag ? status?.toUpperCase() : undefined, isText: status !== undefined };
  },
  literalAfter(line) {
    const [, size, plus] = /\{(\d{1,15})(\+?)\}\r?\n$/.exec(line) ?? [];
    return size === undefined ? undefined : { size: Number(size), waits: !plus };
  },
  agreed: "OK",
};

const smtp: Dialect = {
  commandIn: (line) => ({ tag: "", name: /^\S*/.exec(line)?.[0] ?? "" }),
  replyIn(line) {
    const code = /^\d{3}(?!-)/.exec(line)?.[0];
    if (code?.startsWith("3")) return { prompt: code === "354" ? "mail" : "line" };
    return { status: code === undefined ? undefined : Number(code) };
  },
  literalAfter: () => undefined,
  agreed: 220,
};

export const DIALECTS = { imap, smtp };
