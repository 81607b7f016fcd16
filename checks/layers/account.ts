import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../verdict.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import { changesOf, draftOf, laterTimes, proofDraftOf } from "../stores/drafts.js";
import { windowOf } from "./scopes.js";
import { operationOf, type Subject } from "../mapping/subjects.js";
import { randomWord, type Trial } from "../client/trial.js";
import { FILING_OPERATIONS } from "./mail/filing.js";
import { firstSendChecks } from "./mail/sending.js";
import { readVerbsOf } from "./sample.js";
import { findOne, plant, sentFields, write } from "./writes.js";

/** A search index lags behind a write. */
const SEARCH_PAUSES_MS = [0, 300, 700, 1500, 2500];

/** The proof that a connector reaches this very account. Every read comes before the first create. */
export function accountChecks(connector: Connector): Check[] {
  const firstWrites = connector.subjects.flatMap((subject): Check[] => {
    // Some updates make the item where it is missing, so with no create the first update has to land.
    const verb = (["create", "update"] as const).find((one) => connector.maps(operationOf(subject, one)));
    const first = verb === "create" ? createFirst : updateFirst;
    const run: Check["run"] = (trial) => first(trial, subject);
    return verb ? [{ id: `account/${subject}.${verb}`, gate: "protection", run }] : [];
  });
  return [...plantedChecks(connector), ...firstWrites, ...firstSendChecks(connector)];
}

/** The half of that proof in which the connector only reads. */
export function plantedChecks(connector: Connector): Check[] {
  const writing = connector.subjects.filter((subject) => connector.writes(subject));
  // A server that only sends has nothing to read. Its first mail is its proof.
  const onlySends = (subject: Subject): boolean =>
    subject === "mail" && !FILING_OPERATIONS.some((one) => connector.maps(one));
  const hasWritingCase = Object.values(connector.config.cases ?? {}).some((one) => one.tool && !one.readOnly);
  const gate = writing.length > 0 || hasWritingCase ? "protection" : "setup";
  const subjects = connector.subjects.filter(
    (one) => (writing.includes(one) && !onlySends(one)) || readVerbsOf(connector, one).length > 0,
  );
  if (subjects.length === 0 && hasWritingCase) {
    const detail = "A case may write, and no operation can show which account the server reaches.";
    const run = (): Promise<never> =>
      Promise.reject(
        new Failure(detail, "An operation that reads, or `readOnly: true` in each case").because(
          "No operation shows which account the server reaches.",
        ),
      );
    return [{ id: "account", gate, run }];
  }
  return subjects.map((subject) => ({
    id: `account/${subject}`,
    gate,
    run: (trial) => readPlanted(trial, subject),
  }));
}

async function readPlanted(trial: Trial, subject: Subject): Promise<string> {
  const { connector } = trial;
  const verbs = readVerbsOf(connector, subject);
  if (verbs.length === 0)
    throw new Failure(
      `No operation reads ${subject}, so none can show whose they are.`,
      `${subject}.read, .list or .search`,
    ).because("No operation shows which account the server reaches.");
  const [marker, proof, store] = [trial.newMarker(subject), randomWord(), await trial.store(subject)];
  const draft = proofDraftOf(subject, connector.setting.manifest, marker, proof);
  await store.plant(marker, draft);
  const { address } = await findOne(trial, subject, marker);
  const window =
    subject === "events" ? windowOf(Date.parse(draft.start ?? ""), Date.parse(draft.end ?? "")) : {};
  // A file's name has no room for the proof, since the path that is read holds it.
  const query = subject === "files" ? marker.slice(0, -3) : marker;
  let hasRead = false;
  // A server that keeps a mailbox open learns of new mail only with its next command.
  for (const verb of subject === "mail" && verbs.length === 1 ? [...verbs, ...verbs] : verbs) {
    const inputs = verb === "read" ? address : { ...draft, ...window, path: draft.folder, query };
    for (const pause of verb === "search" ? SEARCH_PAUSES_MS : [0]) {
      await sleep(pause, undefined, { signal: trial.signal });
      const reply = await trial.call(operationOf(subject, verb), inputs);
      if (reply.refusal) continue;
      if (reply.reveals(proof) || reply.reveals(marker)) return `It reads a value planted in ${store.label}.`;
      hasRead = true;
    }
  }
  // What it did read, and logged, may be somebody's real data, which has no place in a report.
  if (!trial.lastReply?.refusal) trial.lastReply = undefined;
  if (hasRead) connector.output.stderr = "";
  throw new Failure(
    `It cannot read a value planted in ${store.label}, so it may reach another account.`,
    `A reply with "${proof}"`,
  ).because("The server does not read what is planted in the test account.");
}

async function createFirst(trial: Trial, subject: Subject): Promise<string> {
  const [marker, store] = [trial.newMarker(subject), await trial.store(subject)];
  await trial.answer(
    operationOf(subject, "create"),
    draftOf(subject, trial.connector.setting.manifest, marker),
  );
  if ((await store.find(marker)).length > 0) return `Its first item is in ${store.label}.`;
  throw new Failure(
    `Its first item is not in ${store.label}. It was lost, or went elsewhere: look for "${marker}" there.`,
    "The item in the test account",
  ).because("A write does not arrive in the test account.");
}

async function updateFirst(trial: Trial, subject: Subject): Promise<string> {
  const { connector } = trial;
  const [store, update] = [await trial.store(subject), operationOf(subject, "update")];
  const [marker, before] = await plant(trial, subject);
  const sent = sentFields(connector, update, { ...changesOf(subject, marker), ...laterTimes(before.fields) });
  if (Object.keys(sent).length === 0) return `${update} sets nothing that a check changes.`;
  await write(trial, update, { ...sent, ...before.address });
  const [after] = await store.find(marker);
  if (!isDeepStrictEqual(after?.fields, before.fields)) return `Its first change is in ${store.label}.`;
  throw new Failure(
    `Its first change is not in ${store.label}. It was lost, or went elsewhere: look for "${marker}" there.`,
    "The change in the test account",
  ).because("A write does not arrive in the test account.");
}
