// What a message's path in a Maildir says of it.

export const FLAGS = {
  D: "draft",
  F: "flagged",
  P: "passed",
  R: "replied",
  S: "seen",
  T: "trashed",
} as const;

/** With IMAP every account has these. Each name is also that of its special-use flag. */
export const SPECIAL_FOLDERS = ["Sent", "Drafts", "Trash", "Archive"];

export function accountOf(path: string): string {
  return path.split("/", 1)[0] ?? "";
}

export interface MessagePath {
  /** ACCOUNT/FOLDER */
  readonly mailbox: string;
  /** Whether it lies in new/, where no client has come across it yet. */
  readonly isNew: boolean;
  /** The part of its name that stays when its flags change. */
  readonly key: string;
  /** The capitals are flags, and the small letters keywords. */
  readonly letters: string;
}

/** Undefined for a path where no reader would look for a message. */
export function messageAt(path: string): MessagePath | undefined {
  const [, mailbox, part, key = "", letters = ""] =
    /^(.+)\/(cur|new)\/([^/:.][^/:]*)(?::2,([^/]*)|:[^/]*)?$/s.exec(path) ?? [];
  return mailbox === undefined ? undefined : { mailbox, isNew: part === "new", key, letters };
}

export function pathOfMessage({ mailbox, isNew, key, letters }: MessagePath): string {
  return isNew ? `${mailbox}/new/${key}` : `${mailbox}/cur/${key}:2,${[...new Set(letters)].sort().join("")}`;
}
