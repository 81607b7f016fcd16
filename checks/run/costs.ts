// How much of a model's context a server's replies take, and how many requests its calls.
import type { CallCost, CallRequests, CheckLayer } from "../../core/operations/check-report.js";
import type { Connector } from "../client/connector.js";
import type { Exchange, Trial } from "../client/trial.js";
import { counted } from "../text.js";
import { Failure } from "../verdict.js";
import { callOf } from "./evidence.js";
import type { RequestCounts } from "./request-meter.js";

/** Clients cut a longer reply, or keep it from the model. */
const CLIENT_LIMIT = 50_000;
const MOST_NAMED = 3;

/** The longest ordinary reply, and the call with the most requests, of each of one connector's tools. */
export class Costs {
  private readonly longest = new Map<string, CallCost>();
  private readonly mostRequests = new Map<string, CallRequests>();

  constructor(private readonly connector: Connector) {}

  get costliest(): CallCost[] {
    return [...this.longest.values()].sort((a, b) => b.replyChars - a.replyChars).slice(0, MOST_NAMED);
  }

  get busiest(): CallRequests[] {
    return [...this.mostRequests.values()].sort((a, b) => b.requests - a.requests).slice(0, MOST_NAMED);
  }

  /** A connector with a `budget` has said what it accepts. */
  get warning(): string | undefined {
    const { name, budget } = this.connector;
    const over = [...this.longest].filter(([, { replyChars }]) => replyChars > CLIENT_LIMIT);
    if (over.length === 0 || budget.replyChars !== undefined) return undefined;
    const tools = over.map(
      ([tool, { id, replyChars }]) => `${tool} with ${counted(replyChars, "character")} in ${id}`,
    );
    return (
      `The connector "${name}" answers an ordinary call with more than the ${counted(CLIENT_LIMIT, "character")} ` +
      `at which clients cut a reply: ${tools.join(", ")}. Set its \`budget\` to make that a failure.`
    );
  }

  /** Gives the failure of a check that is over the connector's budget. */
  add(trial: Trial, layer: CheckLayer, id: string, counts?: RequestCounts): Failure | undefined {
    const ordinary = trial.exchanges.filter((exchange) => isOrdinary(exchange, trial, layer));
    const [tooLong, tooBusy] = [
      this.addReplies(ordinary, id),
      counts && this.addRequests(ordinary, id, counts),
    ];
    return tooLong ?? tooBusy;
  }

  private addRequests(
    ordinary: readonly Exchange[],
    id: string,
    { byCall }: RequestCounts,
  ): Failure | undefined {
    const { requests: budget = Infinity } = this.connector.budget;
    const calls = ordinary
      .map((exchange) => ({ reply: exchange.reply, requests: byCall.get(exchange) ?? 0 }))
      .sort((a, b) => b.requests - a.requests);
    for (const { reply, requests } of calls)
      if (requests > (this.mostRequests.get(reply.call.name)?.requests ?? 0))
        this.mostRequests.set(reply.call.name, { id, call: callOf(this.connector, reply.call), requests });
    const [worst] = calls;
    if (!worst || worst.requests <= budget) return undefined;
    return new Failure(
      `The call sends ${counted(worst.requests, "request")}.`,
      `At most ${counted(budget, "request")}`,
      worst.reply,
    ).because(`${worst.reply.call.name} sends more requests than the connector's \`budget\`.`);
  }

  private addReplies(exchanges: readonly Exchange[], id: string): Failure | undefined {
    const { replyChars: budget = Infinity } = this.connector.budget;
    const ordinary = exchanges.toSorted((a, b) => b.replyChars - a.replyChars);
    // A short error says nothing about what a tool costs.
    const telling = ordinary.filter(({ reply, replyChars }) => !reply.refusal || replyChars > CLIENT_LIMIT);
    for (const { reply, replyChars } of telling)
      if (replyChars > (this.longest.get(reply.call.name)?.replyChars ?? 0))
        this.longest.set(reply.call.name, { id, call: callOf(this.connector, reply.call), replyChars });
    const [worst] = ordinary;
    if (!worst || worst.replyChars <= budget) return undefined;
    return new Failure(
      `The reply has ${counted(worst.replyChars, "character")}.`,
      `At most ${counted(budget, "character")}`,
      worst.reply,
    ).because(`${worst.reply.call.name} answers with more characters than the connector's \`budget\`.`);
  }
}

/** The edge layer reads and writes huge items on purpose. Its lists and searches of seeded items are everyday calls. */
function isOrdinary({ operation, asksForMore }: Exchange, trial: Trial, layer: CheckLayer): boolean {
  if (asksForMore || layer === "stress" || layer === "faults") return false;
  return layer !== "edge" || (/\.(list|search)$/.test(operation ?? "") && !trial.hasScratchItems);
}
