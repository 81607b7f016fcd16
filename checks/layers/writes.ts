import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import { changesOf, draftOf, laterTimes } from "../stores/drafts.js";
import { requirePassages } from "../judges/items.js";
import type { Fields, Found } from "../stores/adapter.js";
import { operationOf, type Subject } from "../mapping/subjects.js";
import { clip } from "../text.js";
import type { Trial } from "../client/trial.js";

/** They say where an item goes, or are made from one another. */
const DERIVED = ["folder", "name", "givenName", "familyName", "notebook.title", "notebook.path"];

export async function findOne(trial: Trial, subject: Subject, marker: string): Promise<Found> {
  const store = await trial.store(subject);
  const [stored, ...more] = await store.find(marker);
  if (stored && more.length === 0) return stored;
  const found = stored ? `${more.length + 1} items` : "no item";
  throw new Failure(`There is ${found} with "${marker}" in ${store.label}.`, "Exactly one");
}

/** Makes an item in the backend, without the connector: a draft, or a copy of a seeded one. */
export async function plant(trial: Trial, subject: Subject, original?: Item): Promise<[string, Found]> {
  const [marker, store] = [trial.newMarker(subject), await trial.store(subject)];
  await (original
    ? store.copy?.(original, marker)
    : store.plant(marker, draftOf(subject, trial.connector.setting.manifest, marker)));
  return [marker, await findOne(trial, subject, marker)];
}

export function sentFields(connector: Connector, operation: Operation, fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => connector.uses(operation, name)));
}

/** @param sent Each must be stored. @param before Each other field must be as it was. */
export function requireStored({ fields }: Found, sent: Fields, before?: Fields): void {
  const renames = DERIVED.some((name) => name in sent);
  const expected = { ...before, ...sent };
  const names = Object.keys(before ? { ...fields, ...expected } : sent).filter(
    (name) => !DERIVED.includes(name) || (name in sent ? name in fields : !renames),
  );
  const plain = (value = ""): string => value.replaceAll("\r\n", "\n").trimEnd();
  const wrong = names.filter((name) => plain(fields[name]) !== plain(expected[name]));
  const describe = (values: Fields): string =>
    wrong.map((name) => `${name}: ${JSON.stringify(clip(values[name] ?? "", 200))}`).join(", ");
  if (wrong.length > 0) throw new Failure(`The backend now has ${describe(fields)}.`, describe(expected));
}

/** Creates, changes and deletes go only to items with a marker of this run. */
export function writeChecks(connector: Connector, subject: Subject, original?: Item): Check[] {
  const checks: Check[] = [];
  const id = (operation: Operation): string => `${operation}/${original?.id ?? "scratch"}`;
  const [read, update, remove] = [
    operationOf(subject, "read"),
    operationOf(subject, "update"),
    operationOf(subject, "delete"),
  ];
  const { manifest } = connector.setting;

  const create = operationOf(subject, "create");
  if (!original && connector.maps(create)) {
    checks.push({
      id: id(create),
      async run(trial) {
        const marker = trial.newMarker(subject);
        const draft = draftOf(subject, manifest, marker);
        await trial.answer(create, draft);
        const [stored, sent] = [await findOne(trial, subject, marker), sentFields(connector, create, draft)];
        requireStored(stored, sent);
        const texts = ["title", "body", "content", "email"].flatMap((name) => sent[name] ?? []);
        if (connector.maps(read)) requirePassages(await trial.answer(read, stored.address), texts);
        return "In the backend as sent.";
      },
    });
  }
  if (connector.maps(update)) {
    checks.push({
      id: id(update),
      async run(trial) {
        const [marker, before] = await plant(trial, subject, original);
        const times = original ? {} : laterTimes(before.fields);
        const sent = sentFields(connector, update, { ...changesOf(subject, marker), ...times });
        if (Object.keys(sent).length === 0)
          throw new Unchecked(`${update} sets nothing that this check changes.`);
        await trial.answer(update, { ...sent, ...before.address });
        requireStored(await findOne(trial, subject, marker), sent, before.fields);
        return `Changed ${Object.keys(sent).join(", ")}, and nothing else.`;
      },
    });
  }
  if (connector.maps(remove)) {
    checks.push({
      id: id(remove),
      async run(trial) {
        const [[marker, stored], [neighbour]] = [
          await plant(trial, subject, original),
          await plant(trial, subject, original),
        ];
        await trial.answer(remove, stored.address);
        const store = await trial.store(subject);
        if ((await store.find(marker)).length > 0)
          throw new Failure(`The item is still in ${store.label}.`, "It is gone");
        await findOne(trial, subject, neighbour);
        return "Gone, and its neighbour is not.";
      },
    });
  }
  return checks;
}
