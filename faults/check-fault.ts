import { METHODS } from "node:http";
import { McptestError } from "../core/support/errors.js";
import { isRecord } from "../core/support/json.js";
import { effectsOf, EFFECTS, type Fault } from "./fault.js";
import type { Protocol } from "./route.js";

const COMMANDS: Record<Protocol, readonly string[]> = {
  http: METHODS.filter((method) => method !== "CONNECT"),
  imap: `APPEND AUTHENTICATE CAPABILITY CHECK CLOSE COMPRESS COPY CREATE DELETE ENABLE EXAMINE EXPUNGE FETCH GETMETADATA
    GETQUOTA GETQUOTAROOT ID IDLE LIST LOGIN LOGOUT LSUB MOVE NAMESPACE NOOP NOTIFY RENAME SEARCH SELECT SETMETADATA
    SORT STARTTLS STATUS STORE SUBSCRIBE THREAD UNSELECT UNSUBSCRIBE`
    .split(/\s+/)
    .concat("COPY EXPUNGE FETCH MOVE SEARCH SORT STORE THREAD".split(" ").map((name) => `UID ${name}`)),
  smtp: "AUTH DATA EHLO HELO HELP MAIL NOOP QUIT RCPT RSET STARTTLS VRFY".split(" "),
};

/** A timer that is set for longer goes off at once. */
const LONGEST_MS = 2 ** 31 - 1;
const NUMBERS = {
  times: [1, Number.MAX_SAFE_INTEGER],
  status: [200, 599],
  retryAfter: [0, Number.MAX_SAFE_INTEGER],
  delay: [0, LONGEST_MS],
  truncate: [0, Number.MAX_SAFE_INTEGER],
} as const;
const KEYS = ["backend", "method", "path", "times", "retryAfter", ...Object.keys(EFFECTS)];

export function isCommand(protocol: Protocol, word: string): boolean {
  return COMMANDS[protocol].includes(word);
}

function refuse(cause: string, hint: string): never {
  throw new McptestError("usage", `The fault cannot apply: ${cause}.`, hint);
}

/** Gives the fault with its method in capitals, and without the keys that say nothing. */
export function checkFault(given: unknown, backends: ReadonlyMap<string, Protocol>): Fault {
  if (!isRecord(given)) refuse("it is no object", 'Give one such as { backend: "radicale", status: 503 }.');
  const fields = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [key, value] of fields) checkField(key, value);
  const fault = Object.fromEntries(fields.filter(([, value]) => value !== false)) as unknown as Fault;
  const { backend, path, status, retryAfter, truncate } = fault;
  const method = fault.method?.toUpperCase();

  const protocol =
    backends.get(backend) ??
    refuse(
      backend ? `the proxy has no backend "${backend}"` : "it names no `backend`",
      backends.size > 0
        ? `Choose from: ${[...backends.keys()].join(", ")}.`
        : "Turn a server on in the config.",
    );
  const effects = effectsOf(fault);
  if (effects.length !== 1)
    refuse(
      effects.length === 0 ? "it does not say what goes wrong" : `it has ${effects.join(" and ")}`,
      "Give exactly one of status, delay, hang, drop, truncate and lose-reply.",
    );
  if (method !== undefined && !isCommand(protocol, method))
    refuse(`${protocol.toUpperCase()} has no "${method}"`, `Choose from: ${COMMANDS[protocol].join(", ")}.`);
  if (retryAfter !== undefined && status === undefined)
    refuse("Retry-After needs a status", "Add one such as 429 or 503.");
  if (truncate !== undefined && method === "HEAD")
    refuse("the answer to HEAD has no body to truncate", "Drop the connection instead.");
  if (path?.includes("://") || path?.includes("?"))
    refuse(
      "`path` is matched without the host and the query",
      "Give only the path, with %3F for a ? in a name.",
    );
  if (protocol !== "http") checkForMail(fault, protocol);
  return { ...fault, ...(method && { method }) };
}

function checkField(key: string, value: unknown): void {
  if (!KEYS.includes(key)) refuse(`a fault has no \`${key}\``, `Choose from: ${KEYS.join(", ")}.`);
  const wrong = (wanted: string): never =>
    refuse(`\`${key}\` is ${JSON.stringify(value)}`, `Give ${wanted}.`);
  if (key in NUMBERS) {
    const [least, most] = NUMBERS[key as keyof typeof NUMBERS];
    if (typeof value !== "number" || !Number.isInteger(value) || value < least || value > most)
      wrong(`a whole number from ${least}${most > LONGEST_MS ? "" : ` to ${most}`}`);
  } else if (key in EFFECTS) {
    if (typeof value !== "boolean") wrong("true or false");
  } else if (typeof value !== "string" || value === "") wrong("a text that is not empty");
}

function checkForMail({ path, status, retryAfter }: Fault, protocol: Protocol): void {
  const name = protocol.toUpperCase();
  if (path !== undefined) refuse(`${name} has no paths`, "Match a command with `method`.");
  if (retryAfter !== undefined) refuse(`${name} has no Retry-After`, "Leave it out.");
  if (status === undefined) return;
  if (protocol === "imap")
    refuse("IMAP has no status codes", "Use delay, hang, drop, truncate or lose-reply.");
  if (status < 400) refuse(`${status} is no error in SMTP`, "Give a code such as 451 or 550.");
}
