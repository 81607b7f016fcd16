// The file in which Dovecot keeps a mailbox's UIDs: "3 V<UIDVALIDITY> N<UIDNEXT>", then "<UID> :<key>" for each mail.

export const UID_LIST = "dovecot-uidlist";

export interface UidList {
  readonly next: number;
  /** By the key of the mail's file. */
  readonly uids: ReadonlyMap<string, number>;
}

export function uidListOf(uids: UidList["uids"]): UidList {
  let last = 0;
  for (const uid of uids.values()) last = Math.max(last, uid);
  return { next: last + 1, uids };
}

/** Dovecot adds fields of its own as it reads, and leaves N behind when it appends a line. */
export function parseUidList(text: string): UidList {
  const lines = [...text.matchAll(/^(\d+) [^:\n]*:([^:\n]+)/gm)];
  const { next, uids } = uidListOf(new Map(lines.map(([, uid, key = ""]) => [key, Number(uid)])));
  return { next: Math.max(next, Number(/^.* N(\d+)/.exec(text)?.[1] ?? 0)), uids };
}

export function isSameList(one: UidList, other: UidList): boolean {
  if (one.next !== other.next || one.uids.size !== other.uids.size) return false;
  for (const [key, uid] of one.uids) if (other.uids.get(key) !== uid) return false;
  return true;
}

export const uidLine = (key: string, uid: number): string => `${uid} :${key}\n`;

export function uidListText({ next, uids }: UidList, validity: number): string {
  const lines = [...uids].sort((a, b) => a[1] - b[1]).map(([key, uid]) => uidLine(key, uid));
  return `3 V${validity} N${next}\n${lines.join("")}`;
}
