/** Which requests go wrong, and how. It has exactly one of `status`, `delay`, `hang`, `drop`, `truncate` and `loseReply`. */
export interface Fault {
  readonly backend: "radicale" | "ocis" | "joplin" | "imap" | "smtp" | (string & {});
  /** An HTTP method, or an IMAP or SMTP command. By default any. */
  readonly method?: string;
  /** Text that the path holds, where * is any text. The query is no part of the path. */
  readonly path?: string;
  /** How many requests it hits. By default all, until it is cleared. */
  readonly times?: number;
  /** Answers with this code. The backend never sees the request. */
  readonly status?: number;
  /** Seconds, for the Retry-After header that goes with `status`. */
  readonly retryAfter?: number;
  /** Passes the request on after so many milliseconds. */
  readonly delay?: number;
  /** Never answers. The backend never sees the request. */
  readonly hang?: boolean;
  /** Closes the connection. The backend never sees the request. */
  readonly drop?: boolean;
  /** Closes the connection after so many bytes of the answer's body. A body that is no longer passes whole. */
  readonly truncate?: number;
  /** Lets the backend do the work, and closes the connection in place of the answer. */
  readonly loseReply?: boolean;
}

export interface ActiveFault extends Fault {
  /** How many requests it has hit. */
  readonly hits: number;
}

/** Each key of a fault that says what goes wrong, with its name in the log. */
export const EFFECTS = {
  status: "status",
  delay: "delay",
  hang: "hang",
  drop: "drop",
  truncate: "truncate",
  loseReply: "lose-reply",
} as const;

export type Effect = keyof typeof EFFECTS;

export function effectsOf(fault: Partial<Fault>): Effect[] {
  return (Object.keys(EFFECTS) as Effect[]).filter((key) => fault[key] !== undefined && fault[key] !== false);
}

/** A client's request, or its IMAP or SMTP command. */
export interface LoggedRequest {
  readonly backend: string;
  readonly method: string;
  /** As it was sent, without the query. Empty for IMAP and SMTP. */
  readonly path: string;
  /** What the client got: a code, or IMAP's OK, NO or BAD. Null where it has got none. */
  readonly status: number | string | null;
  /** The size of the request's body and the answer's together. */
  readonly bytes: number;
  /** In milliseconds since 1970. */
  readonly startedAt: number;
  /** So far, for a request that has not ended. */
  readonly durationMs: number;
  readonly fault: (typeof EFFECTS)[Effect] | null;
}

/** The oldest first. */
export interface RequestLog extends Array<LoggedRequest> {
  /** How many earlier requests the log had no room for. */
  readonly omitted: number;
}
