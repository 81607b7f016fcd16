import { unescape } from "node:querystring";
import { effectsOf, EFFECTS, type ActiveFault, type Fault, type LoggedRequest } from "./fault.js";

const MOST_REQUESTS = 10_000;
const LONGEST_PATH = 2000;
/** A signed token, such as the one in the address of a resumable upload. */
const TOKEN = /eyJ[\w-]{8,}\.[\w.-]+/g;

/** One request on its way. It is brought up to date before the client is written to, so the log is never behind. */
export class Passage {
  status: LoggedRequest["status"] = null;
  bytes = 0;
  readonly startedAt = Date.now();
  private readonly began = performance.now();
  private ended?: number;

  /** @param cut Closes the client's connection. */
  constructor(
    readonly fault: Omit<Fault, "backend"> | undefined,
    public cut: (() => void) | undefined,
  ) {}

  get durationMs(): number {
    return Math.round(((this.ended ?? performance.now()) - this.began) * 10) / 10;
  }

  get isOver(): boolean {
    return this.ended !== undefined;
  }

  end(): void {
    this.ended ??= performance.now();
    // It would keep the connection's buffers alive for as long as the log.
    this.cut = undefined;
  }
}

type Named = Pick<LoggedRequest, "backend" | "method" | "path">;

/** One account's faults, and the log of its clients' requests. */
export class Ledger {
  private faults: (Fault & { hits: number })[] = [];
  private log: (Named & { readonly passage: Passage })[] = [];
  private omitted = 0;
  /** Those that a fault has hit. They may outlast their place in the log. */
  private hit: Passage[] = [];
  private isAside = false;

  add(fault: Fault): ActiveFault {
    const active = { ...fault, hits: 0 };
    this.faults.push(active);
    return active;
  }

  list(): ActiveFault[] {
    return this.faults;
  }

  /** Logs the request, and gives it the oldest fault that matches and is not used up. */
  admit(request: Named, cut: () => void): Passage {
    if (this.isAside) return new Passage(undefined, undefined);
    const fault = this.faults.find((one) => one.hits !== one.times && matches(one, request));
    const passage = new Passage(fault, cut);
    if (fault) {
      fault.hits++;
      this.hit = [...this.hit.filter(({ isOver }) => !isOver), passage];
    }
    // A copy, since a slice of a string keeps the whole alive.
    const path = Buffer.from(request.path.replace(TOKEN, "***").slice(0, LONGEST_PATH)).toString();
    if (this.log.push({ ...request, path, passage }) > MOST_REQUESTS) {
      this.log.shift();
      this.omitted++;
    }
    return passage;
  }

  requests(): { requests: LoggedRequest[]; omitted: number } {
    const requests = this.log.map(
      ({ passage: { status, bytes, startedAt, durationMs, fault }, ...named }) => {
        const [effect] = effectsOf(fault ?? {});
        return { ...named, status, bytes, startedAt, durationMs, fault: effect ? EFFECTS[effect] : null };
      },
    );
    return { requests, omitted: this.omitted };
  }

  /** A delayed request still arrives. */
  clearFaults(): void {
    this.faults = [];
    for (const { fault, cut } of this.hit) if (fault?.hang) cut?.();
  }

  /** While it stands aside, requests meet no fault and are not logged. */
  standAside(isAside: boolean): void {
    this.isAside = isAside;
  }

  /** A delayed write must not land in the next test. Connections that no fault holds stay open. */
  reset(): void {
    for (const { cut } of this.hit) cut?.();
    [this.faults, this.log, this.hit, this.omitted, this.isAside] = [[], [], [], 0, false];
  }
}

function matches({ backend, method, path }: Fault, request: Named): boolean {
  if (backend !== request.backend) return false;
  if (method !== undefined && ![method, `UID ${method}`].includes(request.method)) return false;
  return path === undefined || [request.path, unescape(request.path)].some((form) => holds(form, path));
}

function holds(text: string, pattern: string): boolean {
  let from = 0;
  return pattern.split("*").every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at !== -1;
  });
}
