// What a test pays to arrange its data, and to see what its client wrote.
import type { Account } from "../dist/index.js";
import { card, event } from "../tests/support/clients.js";
import { bareClientsOf } from "./bare.js";
import type { Row } from "./goals.js";
import { check, QUICK_REPEATS, type Samples } from "./measure.js";

const MARK = '<propfind xmlns="DAV:"><prop><resourcetype/></prop></propfind>';

export const ADD_ROWS: readonly Row[] = ["event", "contact", "file", "note"].map((kind) => [
  `add.${kind}`,
  `its bare requests (${kind})`,
  { timesAtMost: 2 },
]);

export const CHANGES_ROWS: readonly Row[] = ["nothing changed", "changed"].map((state) => [
  `changes(), ${state}`,
  `verify, ${state}`,
  { timesAtMost: 1 },
]);

/** A write to Radicale needs two requests, since it first asks whether the collection is still ours. */
export async function measureAdd(samples: Samples, account: Account): Promise<void> {
  const { radicale, ocis, joplin } = await bareClientsOf(account);
  const { add, manifest } = account;
  const putBeside = async (id: string, name: string, text: string): Promise<void> => {
    const collection = manifest.get(id).path.replace(/[^/]*$/, "");
    await radicale.must("PROPFIND", collection, MARK, { depth: "0" });
    await radicale.must("PUT", collection + name, text);
  };
  const contact = manifest.ofKind("contact")[0]?.id ?? "";
  const pairs: Record<string, [() => Promise<unknown>, (name: string) => Promise<unknown>]> = {
    event: [
      () => add.event({ summary: "Dentist" }),
      (name) => putBeside("timed-event", `${name}.ics`, event(name)),
    ],
    contact: [() => add.contact(), (name) => putBeside(contact, `${name}.vcf`, card(name))],
    file: [() => add.file(), (name) => ocis.must("PUT", `${name}.txt`, name)],
    note: [() => add.note(), (name) => joplin.must("POST", "notes", { title: name, body: name })],
  };
  for (const [kind, [ours, bare]] of Object.entries(pairs))
    for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
      await samples.time(`add.${kind}`, ours);
      await samples.time(`its bare requests (${kind})`, () => bare(`bare-${repeat}`));
    }
  await account.reset();
}

export async function measureChanges(samples: Samples, account: Account, expected: number): Promise<void> {
  const state = expected === 0 ? "nothing changed" : "changed";
  const { changes } = await samples.time(`verify, ${state}`, () => account.verify());
  const found = await samples.time(`changes(), ${state}`, () => account.changes());
  check(changes.length === expected && found.length === expected, `${expected} changes`);
}
