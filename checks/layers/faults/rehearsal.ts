// What an operation does without a fault, which shows where to aim one and what the whole answer is.
import type { LoggedRequest } from "../../../faults/fault.js";
import { Failure, NotProxied, Unchecked } from "../../verdict.js";
import type { Connector } from "../../client/connector.js";
import type { Link } from "../../client/link.js";
import type { Reply } from "../../client/reply.js";
import type { Trial } from "../../client/trial.js";
import { requireAnswer } from "../asking.js";
import type { Probe } from "./attempt.js";
import { Watch, type Aim } from "./watch.js";

const WRITING = /^(UID )?(PUT|POST|PATCH|DELETE|MOVE|COPY|APPEND|STORE|EXPUNGE|DATA)$/;
/** No answer depends on these. */
const ASIDE = /^(LOGOUT|QUIT|NOOP|IDLE|RSET|CLOSE|UNSELECT|UNKNOWN)$/;
const MOST_METHODS = 3;

/** A restarted server has forgotten what it had looked up, and so sends other requests. */
const rehearsals = new WeakMap<Link, Map<string, Rehearsal>>();

export class Rehearsal {
  private constructor(
    private readonly probe: Probe,
    readonly reply: Reply,
    readonly requests: readonly LoggedRequest[],
    readonly tookMs: number,
  ) {}

  static async of(trial: Trial, probe: Probe): Promise<Rehearsal> {
    const known = rehearsals.get(trial.link) ?? new Map<string, Rehearsal>();
    rehearsals.set(trial.link, known);
    const rehearsal = known.get(probe.operation) ?? (await Rehearsal.hold(trial, probe));
    known.set(probe.operation, rehearsal);
    if (rehearsal.requests.length === 0 && !trial.connector.reached.has(probe.service))
      throw bypassOf(trial.connector, probe.service);
    return rehearsal;
  }

  private static async hold(trial: Trial, probe: Probe): Promise<Rehearsal> {
    try {
      // The first read may log in and look up what later ones have at hand.
      if (probe.effect === "reads") await (await probe.prepare(trial)).call();
      const attempt = await probe.prepare(trial);
      const [watch, begun] = [await Watch.begin(trial, probe.service), performance.now()];
      const reply = requireAnswer(await attempt.call(), probe.operation);
      const [tookMs, requests] = [performance.now() - begun, await watch.requests()];
      await attempt.judge(reply);
      return new Rehearsal(
        probe,
        reply,
        requests.filter(({ method }) => !ASIDE.test(method)),
        tookMs,
      );
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Unchecked(`${probe.operation} fails even without a fault. ${error.message}`).because(
        "An operation fails even without a fault: see the functional layer.",
      );
    }
  }

  /** The requests that change the backend. */
  get writes(): LoggedRequest[] {
    return this.probe.effect === "reads" ? [] : this.requests.filter(({ method }) => WRITING.test(method));
  }

  /** The method that does the work, where the others only lead up to it. */
  get main(): Aim {
    return { method: (this.writes[0] ?? this.requests.at(-1))?.method };
  }

  /** The main one first. A server may report the failure of one step, and swallow that of the next. */
  get aims(): Aim[] {
    const methods = [...new Set(this.requests.map(({ method }) => method))];
    const chosen = new Set([this.main.method, methods[0], ...methods.slice(-MOST_METHODS)]);
    const alike = this.requests.filter(({ method }) => method === this.main.method).length;
    const later = [...new Set([1, alike - 1])].filter((after) => after > 0 && after < alike);
    return [...[...chosen].map((method) => ({ method })), ...later.map((after) => ({ ...this.main, after }))];
  }

  aimAt(request: LoggedRequest): Aim {
    const { method } = request;
    return { method, after: this.requests.filter((one) => one.method === method).indexOf(request) };
  }
}

export function untouched({ operation }: Probe): Unchecked {
  return new Unchecked(`${operation} has sent no request that the fault could hit.`).because(
    "The server answers without asking the backend, as from a cache. Turn that off to get it checked.",
  );
}

export function readsMaildir(): Unchecked {
  return new Unchecked("The server sends no IMAP command through the fault proxy.").because(
    "No fault can reach a Maildir. For a server that speaks IMAP, set `mail.imap` and give it {imap.host} and {imap.port}.",
  );
}

function bypassOf({ name, usesImap }: Connector, service: string): Unchecked {
  if (service === "imap" && !usesImap) return readsMaildir();
  const isMail = service === "imap" || service === "smtp";
  const address = isMail ? `{${service}.host} and {${service}.port}` : `{${service}.url}`;
  const cause = `Give the server ${address}, as \`mcptest env\` prints it, or restart it on today's config.json.`;
  const detail = `No request of "${name}" to ${service} passes the fault proxy.`;
  return new NotProxied(detail).because(cause);
}
