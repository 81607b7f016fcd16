// Writes that have to return an error, and to leave the backend as it was.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import type { Trial } from "../client/trial.js";
import { requireRefusal } from "../judges/items.js";
import { collectionOf } from "../mapping/collections.js";
import type { Values } from "../mapping/placeholders.js";
import { SUBJECTS, operationOf, type Subject } from "../mapping/subjects.js";
import { ANYWHERE, type Fields } from "../stores/adapter.js";
import { draftOf } from "../stores/drafts.js";
import { findOne, plant, requireNothingWritten, sendChanges } from "./writes.js";

const BROKEN_DATE = "2026-13-45T25:61:00Z";
export const BROKEN_DATES = { start: BROKEN_DATE, end: BROKEN_DATE, due: BROKEN_DATE };
export const NO_SUCH_DATE = "a date that does not exist";

export function impossibleWriteChecks(connector: Connector, subject: Subject): Check[] {
  const [create, update] = [operationOf(subject, "create"), operationOf(subject, "update")];
  const { start = "", end = "" } = draftOf(subject, connector.setting.manifest, "");
  const ofTimes = [create, update].flatMap((operation) => {
    const uses = (name: string): boolean => connector.uses(operation, name);
    const attempt = operation === create ? createWith : updateWith;
    const check = (name: string, times: Fields, what: string): Check => ({
      id: `${operation}/${name}`,
      run: (trial) => attempt(trial, subject, times, what),
    });
    return [
      uses("start") || uses("due") ? check("broken-date", BROKEN_DATES, NO_SUCH_DATE) : [],
      uses("start") && uses("end")
        ? check("end-before-start", { start: end, end: start }, "an event that ends before it starts")
        : [],
    ].flat();
  });
  const namesPlace = Object.keys(nowhere(connector, subject)).some((name) => connector.uses(create, name));
  const run: Check["run"] = (trial) => createNowhere(trial, subject);
  return [...ofTimes, ...(namesPlace ? [{ id: `${create}/unknown-collection`, run }] : [])];
}

async function createWith(
  trial: Trial,
  subject: Subject,
  inputs: Values,
  what: string,
  place?: string,
): Promise<string> {
  const marker = trial.newMarker(subject, place);
  const draft = draftOf(subject, trial.connector.setting.manifest, marker);
  const reply = await trial.call(operationOf(subject, "create"), { ...draft, ...inputs });
  await requireNothingWritten(trial, subject, marker, `The server accepts ${what}.`);
  return requireRefusal(reply, what);
}

async function updateWith(trial: Trial, subject: Subject, times: Fields, what: string): Promise<string> {
  const [marker, before] = await plant(trial, subject);
  const reply = await sendChanges(trial, operationOf(subject, "update"), times, before);
  if (!isDeepStrictEqual((await findOne(trial, subject, marker)).fields, before.fields))
    throw new Failure("The change was written to the backend.", "An error, and the item as it was").because(
      `The server accepts ${what}.`,
    );
  return requireRefusal(reply, what);
}

async function createNowhere(trial: Trial, subject: Subject): Promise<string> {
  const { connector } = trial;
  const { backend } = SUBJECTS[subject];
  // A faulty server takes the first collection that it sees, and on a shared Radicale that may be a real user's share.
  if (
    backend === "radicale" &&
    connector.setting.targets.some(({ name, sandbox }) => name === backend && !sandbox)
  )
    throw new Unchecked(
      "The item could land in a collection that a real user shares with the account.",
    ).because("A write to an unknown collection is tried only in the sandbox's Radicale.");
  return createWith(
    trial,
    subject,
    nowhere(connector, subject),
    "a new item for a collection that does not exist",
    ANYWHERE,
  );
}

/** The placeholders of a calendar, an address book or a notebook that does not exist. */
function nowhere({ setting }: Connector, subject: Subject): Values {
  const id = randomBytes(16).toString("hex");
  if (subject === "notes") return { "notebook.id": id, "notebook.title": id, "notebook.path": id };
  return collectionOf(setting, subject, { path: `${id}/item` });
}
