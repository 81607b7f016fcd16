// Drafts the writes from their schemas, with the forms of value that the reads have proved. It calls nothing.
import { posix } from "node:path";
import { OPERATION_NAMES } from "../../project/config/connector-operations.js";
import { SUBJECTS, type Subject } from "../mapping/subjects.js";
import { candidatesFor, mappingOf, type Slot } from "./candidates.js";
import type { Draft, Proof } from "./draft.js";
import type { Goal } from "./forms.js";
import type { Intent } from "./intent.js";
import type { Probe } from "./probe.js";
import { goalOf } from "./reads.js";
import { isNamedAsRead } from "./safety.js";

export function draftWrites(probe: Probe, draft: Draft, subject: Subject): void {
  const proofs = draft.proofs.filter(
    ({ item, operation }) => item.kind === SUBJECTS[subject].kind && operation.startsWith(subject),
  );
  for (const verb of ["create", "update", "delete", "send", "flag", "move"] as const) {
    if (verb === "send" && !("smtp.host" in probe.connector.values)) continue;
    const goal = goalOf(probe, subject, verb);
    if (OPERATION_NAMES.includes(goal.operation)) addUntried(goal, probe.intents);
  }
  // A read of a mail may mark it as seen. A tool that owns up to that, and destroys nothing, was not called.
  const marking = probe.intents.filter(
    ({ tool: { annotations } }) =>
      annotations?.readOnlyHint === false && annotations.destructiveHint === false,
  );
  if (subject === "mail" && !draft.ops["mail.read"])
    addUntried(goalOf(probe, subject, "read"), marking.filter(isNamedAsRead));

  function addUntried(goal: Goal, intents: readonly Intent[]): void {
    const [candidate] = candidatesFor(intents, goal);
    if (!candidate) return;
    draft.ops[goal.operation] = mappingOf(
      candidate,
      candidate.slots.map((slot) => formFor(slot, proofs)),
    );
    draft.untried.push(goal.operation);
  }
}

function formFor({ parameter, role, forms }: Slot, proofs: readonly Proof[]): unknown {
  if (role === "etag" && givesBareEtags(proofs)) return forms.at(-1);
  const proven = proofs.flatMap(({ candidate, values }) =>
    candidate.slots.flatMap((slot, index) => {
      const value = values[index];
      const isAlike = slot.role === role || (role === "path" && slot.role === "folder");
      return isAlike && value !== undefined && forms.includes(value)
        ? [{ words: slot.parameter.words, value }]
        : [];
    }),
  );
  const name = parameter.words.join(" ");
  const namesake = proven.find(({ words }) => words.join(" ") === name);
  if (namesake) return namesake.value;
  // A server may read by UID and write by URL.
  if (/\b(ur[li]|href|uid)$/.test(name)) return forms[0];
  return proven[0]?.value ?? (role === "item" ? listedForm(name, forms, proofs) : undefined) ?? forms[0];
}

/** With no read to try an id on, the form in which a list gives the field of that name. */
function listedForm(name: string, forms: readonly unknown[], proofs: readonly Proof[]): unknown {
  for (const { reply, item } of proofs) {
    const file = posix.basename(item.path);
    const value = textsAt(name.replace(/.* /, ""), reply.json).find((text) =>
      [file, encodeURIComponent(file)].some((end) => text.endsWith(end)),
    );
    if (value === undefined) continue;
    const form = /^https?:/.test(value) ? "{item.url}" : value.includes("/") ? "{item.path}" : "{item.name}";
    if (forms.includes(form)) return form;
  }
  return undefined;
}

/** A server takes an ETag as it gives it, with or without the quotes. */
function givesBareEtags(proofs: readonly Proof[]): boolean {
  return proofs.some(({ reply }) => textsAt("etag", reply.json).some((etag) => /^[^"]+$/.test(etag)));
}

function textsAt(key: string, json: unknown): string[] {
  if (typeof json !== "object" || json === null) return [];
  return Object.entries(json).flatMap(([name, value]) =>
    typeof value === "string" && name.toLowerCase() === key ? [value] : textsAt(key, value),
  );
}
