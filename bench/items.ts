// What a test pays to arrange its data, and to see what its client wrote.
import type { Account } from "../dist/index.js";
import { card, event } from "../tests/support/clients.js";
import { bareClientsOf } from "./bare.js";
import { duration, type Row } from "./goals.js";
import { check, QUICK_REPEATS, type Samples } from "./measure.js";

const KINDS = ["event", "contact", "file", "note"];
const TOO_EARLY = 425;
const MARK = '<propfind xmlns="DAV:"><prop><resourcetype/></prop></propfind>';

export const ADD_ROWS: readonly Row[] = KINDS.map((kind) => [
  `add.${kind}`,
  `its bare requests (${kind})`,
  { timesAtMost: 2 },
]);

export const CHANGES_ROWS: readonly Row[] = ["nothing changed", "changed"].map((state) => [
  `changes(), ${state}`,
  `verify, ${state}`,
  { timesAtMost: 1 },
]);

/**
 * Within a test, after one add of the kind has opened its backend. Each write to Radicale first asks whether the
 * collection is still ours, a file has to be readable, and a note has to find its notebook.
 */
export async function measureAdd(samples: Samples, account: Account): Promise<void> {
  const { radicale, ocis, joplin } = await bareClientsOf(account);
  const { add } = account;
  const putInto = async (collection: string, name: string, text: string): Promise<void> => {
    await radicale.must("PROPFIND", `${collection}/`, MARK, { depth: "0" });
    await radicale.must("PUT", `${collection}/${name}`, text);
  };
  const putFile = async (name: string): Promise<void> => {
    await ocis.must("PUT", name, name);
    while ((await ocis.send("HEAD", name)).status === TOO_EARLY);
  };
  const postNote = async (title: string): Promise<void> => {
    const { items } = (await joplin.must("GET", "folders")).json;
    await joplin.must("POST", "notes", { title, body: title, parent_id: items[0].id });
  };
  const pairs: Record<string, [() => Promise<unknown>, (name: string) => Promise<unknown>]> = {
    event: [() => add.event(), (name) => putInto("calendar-test", `${name}.ics`, event(name))],
    contact: [() => add.contact(), (name) => putInto("contacts-test", `${name}.vcf`, card(name))],
    file: [() => add.file(), putFile],
    note: [() => add.note(), postNote],
  };
  await using _ = await account.beginTest();
  for (const [kind, [ours, bare]] of Object.entries(pairs)) {
    await samples.time(`first add.${kind}`, ours);
    for (let repeat = 0; repeat < QUICK_REPEATS; repeat++) {
      await samples.time(`add.${kind}`, ours);
      await samples.time(`its bare requests (${kind})`, () => bare(`bare-${repeat}`));
    }
  }
}

export function firstAdds(samples: Samples): string {
  const times = KINDS.map((kind) => `${kind} ${duration(samples.median(`first add.${kind}`))}`);
  return `A test's first add, which also loads the code and checks the backend's mark: ${times.join(", ")}`;
}

export async function measureChanges(samples: Samples, account: Account, expected: number): Promise<void> {
  const state = expected === 0 ? "nothing changed" : "changed";
  const { changes } = await samples.time(`verify, ${state}`, () => account.verify());
  const found = await samples.time(`changes(), ${state}`, () => account.changes());
  check(changes.length === expected && found.length === expected, `${expected} changes`);
}
