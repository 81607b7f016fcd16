import type { Item } from "../../core/manifest/schema.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import { Census } from "../judges/census.js";
import { judgeFile } from "../judges/content.js";
import { judgeRead } from "../judges/reading.js";
import { operationOf, subjectOf, type Subject } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { addressOf } from "./asking.js";

export function readChecks(connector: Connector, subject: Subject, items: readonly Item[]): Check[] {
  const operation = operationOf(subject, "read");
  if (!connector.maps(operation)) return [];
  return items.map((item) => ({ id: `${operation}/${item.id}`, run: (trial) => read(trial, item) }));
}

async function read(trial: Trial, item: Item): Promise<string> {
  const { connector } = trial;
  const subject = subjectOf(item);
  const operation = operationOf(subject, "read");
  const reply = await trial.call(operation, await addressOf(trial, operation, item), item.mediaType);
  if (subject === "files") return judgeFile(reply, item, connector);
  return judgeRead(reply, item, Census.of(connector.setting.manifest, subject), connector.config.capText);
}
