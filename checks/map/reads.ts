// Finds the tools that list, search and read, by calling them until one shows a seeded item.
import type { Item } from "../../core/manifest/schema.js";
import { sha256 } from "../../core/support/hash.js";
import type { Mapping } from "../../project/config/connector-schema.js";
import type { Reply } from "../client/reply.js";
import { randomWord } from "../client/trial.js";
import { listingOf } from "../layers/asking.js";
import { placeholdersIn, type Values } from "../mapping/placeholders.js";
import { operationOf, type Subject, type Verb } from "../mapping/subjects.js";
import { candidatesFor, mappingOf, variantsOf, type Candidate } from "./candidates.js";
import type { Draft, Proof } from "./draft.js";
import type { Goal } from "./forms.js";
import type { Probe } from "./probe.js";
import { reachOf, samplesOf } from "./samples.js";

/** A call to make, and what its reply has to show. */
export interface Test {
  readonly item: Item;
  readonly inputs?: Values;
  passes(reply: Reply): boolean;
}

export function goalOf({ connector }: Probe, subject: Subject, verb: Verb): Goal {
  const { setting, usesFolder, values, config } = connector;
  const hasSeveralPlaces = samplesOf(setting, subject).length > 1;
  const operation = operationOf(subject, verb);
  const takesLogin = placeholdersIn([config.command, config.env, config.headers]).some((name) =>
    name.startsWith("imap."),
  );
  const uids = takesLogin ? "likely" : "imap.host" in values ? "possible" : undefined;
  const accountNames = Object.entries(config.env ?? {}).flatMap(([key, value]) =>
    /ACCOUNT(_?(NAME|ID))?$/i.test(key) ? String(value) : [],
  );
  const reach = reachOf(setting.manifest);
  return { operation, subject, verb, usesFolder, uids, accountNames, hasSeveralPlaces, reach };
}

export async function draftReads(probe: Probe, draft: Draft, subject: Subject): Promise<void> {
  const { connector } = probe;
  for (const verb of ["list", "search", "read"] as const) {
    const goal = goalOf(probe, subject, verb);
    const tests = samplesOf(connector.setting, subject).map((item): Test => {
      // The name of a file or a note is in its metadata too, so only its content shows a read.
      const needsContent = verb === "read" && (subject === "files" || subject === "notes");
      const passes = (reply: Reply): boolean =>
        showsContent(reply, item) ||
        (!needsContent && listingOf(connector, goal.operation, reply).shows(item));
      return { item, passes };
    });
    for (const candidate of candidatesFor(probe.reads, goal)) {
      const proof = await (verb === "search" ? proveSearch : prove)(probe, goal, candidate, tests);
      if (!proof) continue;
      draft.add(proof);
      if (candidate.slots.some(({ role }) => role === "daysAhead"))
        draft.remarks.set(goal.operation, "The window is fixed. A check of an event outside it will fail.");
      break;
    }
  }
}

export function showsContent(reply: Reply, item: Item): boolean {
  return hasBytesOf(reply, item) || (item.marker !== undefined && reply.reveals(item.marker));
}

export function hasBytesOf(reply: Reply, item: Pick<Item, "sha256">): boolean {
  return reply.binaries.some(({ bytes }) => sha256(bytes) === item.sha256);
}

/** The variant that passes the first test and the most of the others. A faulty server may pass only some. */
export async function prove(
  probe: Probe,
  { operation }: Goal,
  candidate: Candidate,
  [first, ...others]: readonly Test[],
  keys: Partial<Mapping> = {},
): Promise<Proof | undefined> {
  if (!first) return undefined;
  let best: { proof: Proof; score: number } | undefined;
  for (const values of variantsOf(candidate)) {
    const mapping = { ...mappingOf(candidate, values), ...keys };
    const run = async (test: Test): Promise<Reply | undefined> => {
      const reply = await probe.call(operation, mapping, test.item, test.inputs);
      return reply && !reply.refusal && test.passes(reply) ? reply : undefined;
    };
    const reply = await run(first);
    if (!reply) continue;
    let passed = 0;
    for (const test of others) if (await run(test)) passed++;
    // A call that leaves the collection out has to cover them all, or else it goes to some default one.
    const score = passed < others.length && values.includes(undefined) ? passed - 0.5 : passed;
    if (!best || score > best.score)
      best = { score, proof: { operation, candidate, values, mapping, item: first.item, reply } };
    if (passed === others.length) break;
  }
  return best?.proof;
}

/** Also learns whether it looks at the text, or only at titles. */
async function proveSearch(
  probe: Probe,
  goal: Goal,
  candidate: Candidate,
  tests: readonly Test[],
): Promise<Proof | undefined> {
  const orders: Partial<Record<Subject, Partial<Mapping>[]>> = {
    files: [{}, { matches: "text" }],
    contacts: [{ matches: "text" }, {}],
  };
  for (const keys of orders[goal.subject] ?? [{}, { matches: "title" }]) {
    const proof = await prove(probe, goal, candidate, tests, keys);
    if (!proof) continue;
    if (candidate.intent.verb === "search") return proof;
    // A list is a search only if its query leaves something out.
    const other = await probe.call(goal.operation, proof.mapping, proof.item, { query: randomWord() });
    return other && tests[0]?.passes(other) ? undefined : proof;
  }
  return undefined;
}
