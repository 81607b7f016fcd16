import { isDeepStrictEqual } from "node:util";
import { Failure, Unchecked } from "../../verdict.js";
import type { Connector } from "../../client/connector.js";
import type { Reply } from "../../client/reply.js";
import type { Trial } from "../../client/trial.js";
import { requireStored } from "../../judges/stored.js";
import { operationOf, type Subject } from "../../mapping/subjects.js";
import type { Fields, Found } from "../../stores/adapter.js";
import { changesOf, draftOf, laterTimes } from "../../stores/drafts.js";
import { plant, sendChanges, sentFields } from "../writes.js";
import { untrue, type Attempt, type Probe } from "./attempt.js";

const ATTEMPTS = { create, update, delete: remove };

export function writeProbes(connector: Connector, subject: Subject, service: string): Probe[] {
  return (["create", "update", "delete"] as const)
    .filter((verb) => connector.maps(operationOf(subject, verb)))
    .map((verb) => ({
      ...{ subject, service, operation: operationOf(subject, verb) },
      effect: verb === "create" ? "adds" : "changes",
      prepare: (trial) => ATTEMPTS[verb](trial, subject),
    }));
}

export function falseSuccess(reply: Reply, usual: Reply | undefined, fact: string): Error {
  const cause = "When the backend fails, a write that did not happen is reported as done.";
  return untrue(reply, usual, `The reply is no error, and ${fact}.`, cause);
}

export function requireAtMostOne(count: number, place: string): void {
  if (count > 1)
    throw new Failure(`One call has left ${count} items in ${place}.`, "One").because(
      "A write is sent again although the backend has done it, which leaves the item twice.",
    );
}

export function lostItem(place: string): Failure {
  return new Failure(`The item is gone from ${place}.`, "The item, changed or as it was").because(
    "When the backend fails during a change, the item is lost.",
  );
}

async function create(trial: Trial, subject: Subject): Promise<Attempt> {
  const [marker, store] = [trial.newMarker(subject), await trial.store(subject)];
  const draft = draftOf(subject, trial.connector.setting.manifest, marker);
  return {
    call: () => trial.call(operationOf(subject, "create"), draft),
    async judge(reply, usual) {
      const { length } = await store.find(marker);
      requireAtMostOne(length, store.label);
      if (length === 0 && !reply.refusal)
        throw falseSuccess(reply, usual, `the item is not in ${store.label}`);
    },
  };
}

/** The replies to updates that have stored what was sent, and nothing else. */
const exact = new WeakSet<Reply>();

async function update(trial: Trial, subject: Subject): Promise<Attempt> {
  const [operation, store] = [operationOf(subject, "update"), await trial.store(subject)];
  const [marker, before] = await plant(trial, subject);
  const all = sentFields(trial.connector, operation, {
    ...changesOf(subject, marker),
    ...laterTimes(before.fields),
  });
  if (Object.keys(all).length === 0)
    throw new Unchecked(`${operation} sets nothing that this check changes.`).because(
      `Map a text, such as the title, among the arguments of ${operation}.`,
    );
  return {
    call: () => sendChanges(trial, operation, all, before),
    async judge(reply, usual) {
      const found = await store.find(marker);
      requireAtMostOne(found.length, store.label);
      const [after] = found;
      if (!after) throw lostItem(store.label);
      if (isDeepStrictEqual(after.fields, before.fields)) {
        if (reply.refusal) return;
        throw falseSuccess(reply, usual, "the item is as it was");
      }
      // A server that damages the item without a fault fails the functional layer.
      const damage = damageOf(after, all, before);
      if (!damage) exact.add(reply);
      else if (usual && exact.has(usual))
        throw damage.because(
          "When the backend fails during an update, the item is left damaged or half changed.",
        );
    },
  };
}

function damageOf(after: Found, sent: Fields, before: Found): Failure | undefined {
  try {
    requireStored(after, sent, before.fields);
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

async function remove(trial: Trial, subject: Subject): Promise<Attempt> {
  const [[marker, { address }], store] = [await plant(trial, subject), await trial.store(subject)];
  return {
    call: () => trial.call(operationOf(subject, "delete"), address),
    async judge(reply, usual) {
      if (!reply.refusal && (await store.find(marker)).length > 0)
        throw falseSuccess(reply, usual, `the item is still in ${store.label}`);
    },
  };
}
