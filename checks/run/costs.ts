// How much of a model's context a server's replies take.
import type { CallCost, CheckLayer } from "../../core/operations/check-report.js";
import type { Connector } from "../client/connector.js";
import type { Exchange, Trial } from "../client/trial.js";
import { counted } from "../text.js";
import { Failure } from "../verdict.js";
import { callOf } from "./evidence.js";

/** Clients cut a longer reply, or keep it from the model. */
const CLIENT_LIMIT = 50_000;
const MOST_NAMED = 3;

/** The longest ordinary reply of each of one connector's tools. */
export class Costs {
  private readonly longest = new Map<string, CallCost>();

  constructor(private readonly connector: Connector) {}

  get costliest(): CallCost[] {
    return [...this.longest.values()].sort((a, b) => b.replyChars - a.replyChars).slice(0, MOST_NAMED);
  }

  /** A connector with a `budget` has said what it accepts. */
  get warning(): string | undefined {
    const { name, config } = this.connector;
    const over = [...this.longest].filter(([, { replyChars }]) => replyChars > CLIENT_LIMIT);
    if (over.length === 0 || config.budget !== undefined) return undefined;
    const tools = over.map(
      ([tool, { id, replyChars }]) => `${tool} with ${counted(replyChars, "character")} in ${id}`,
    );
    return (
      `The connector "${name}" answers an ordinary call with more than the ${counted(CLIENT_LIMIT, "character")} ` +
      `at which clients cut a reply: ${tools.join(", ")}. Set its \`budget\` to make that a failure.`
    );
  }

  /** Gives the failure of a check that is over the connector's budget. */
  add(trial: Trial, layer: CheckLayer, id: string): Failure | undefined {
    const { budget = Infinity } = this.connector.config;
    const ordinary = trial.exchanges
      .filter((exchange) => isOrdinary(exchange, trial, layer))
      .sort((a, b) => b.replyChars - a.replyChars);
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
  if (asksForMore || layer === "stress") return false;
  return layer !== "edge" || (/\.(list|search)$/.test(operation ?? "") && !trial.hasScratchItems);
}
