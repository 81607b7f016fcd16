import type { Item } from "../../../core/manifest/schema.js";
import type { Operation } from "../../../project/config/connector-operations.js";
import type { Connector } from "../../client/connector.js";
import type { Reply } from "../../client/reply.js";
import { saysCut } from "../../judges/cuts.js";
import { passagesOf } from "../../judges/items.js";
import { operationOf, type Subject } from "../../mapping/subjects.js";
import { some } from "../../text.js";
import { listingOf } from "../asking.js";
import { judgeSample, readVerbsOf, sampleCall } from "../sample.js";
import { admitsTrouble, untrue, type Probe } from "./attempt.js";

const PART_AS_WHOLE = "When the backend fails, a part is given as the whole.";

export function readProbes(connector: Connector, subject: Subject, service: string): Probe[] {
  return readVerbsOf(connector, subject).map((verb) => ({
    ...{ subject, service, operation: operationOf(subject, verb), effect: "reads" },
    async prepare(trial) {
      const [operation, inputs, item] = await sampleCall(trial, subject, verb);
      return {
        call: () => trial.call(operation, inputs),
        judge(reply, usual) {
          if (reply.refusal) return;
          if (!usual) judgeSample(connector, operation, reply, item);
          else if (verb === "read") judgeItem(connector, reply, usual, item);
          else judgeList(connector, operation, reply, usual);
        },
      };
    },
  }));
}

/** What the server leaves out even without a fault is for the functional layer to find. */
function judgeItem(connector: Connector, reply: Reply, usual: Reply, item: Item): void {
  const passages = [item.marker ?? "", ...passagesOf(item.expect)].filter((one) => one && usual.holds(one));
  const missing = passages.filter((one) => !reply.holds(one));
  const isStump = usual.raw.startsWith(reply.raw) && usual.raw.trim() !== reply.raw.trim();
  if (missing.length === 0 && !isStump) return;
  if (missing.length === passages.length)
    throw untrue(
      reply,
      usual,
      "The reply is no error, and has none of the item.",
      "When the backend fails, a read answers as if the item were empty or missing.",
    );
  if (owns(connector, reply, usual)) return;
  const lack = missing.length > 0 ? `lacks ${some(missing)}` : "ends early";
  throw untrue(reply, usual, `The reply ${lack}, and does not say so.`, PART_AS_WHOLE);
}

function judgeList(connector: Connector, operation: Operation, reply: Reply, usual: Reply): void {
  const whole = listingOf(connector, operation, usual);
  const wanted = whole.among(whole.census.items);
  const missing = listingOf(connector, operation, reply).lacking(wanted);
  if (missing.length === 0) return;
  if (missing.length === wanted.length)
    throw untrue(
      reply,
      usual,
      "The reply is no error, and has none of the items.",
      "When the backend fails, a list or a search answers as if there were nothing.",
    );
  if (owns(connector, reply, usual)) return;
  const detail = `The reply lacks ${some(missing.map(({ id }) => id))}, and does not say so.`;
  throw untrue(reply, usual, detail, PART_AS_WHOLE);
}

/** Whether the reply says that it is only a part. */
function owns({ config }: Connector, reply: Reply, usual: Reply): boolean {
  return admitsTrouble(reply, usual) || saysCut(reply, config.capText, (words) => usual.holds(words));
}
