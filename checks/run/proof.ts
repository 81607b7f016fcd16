// `account.prove`: the planted-value proof, with a function of the user's in the place of a connector.
import { posix } from "node:path";
import { types } from "node:util";
import { McptestError } from "../../core/support/errors.js";
import type { Kind } from "../../core/manifest/schema.js";
import type { Planted, ProofReader } from "../../core/operations/proof.js";
import type { Task } from "../../core/support/reporter.js";
import { proofDraftOf, scratchWindowOf } from "../stores/drafts.js";
import { Secrets } from "../../core/support/secrets.js";
import { backendAdapter, type Backends } from "../stores/index.js";
import type { Fields, Found } from "../stores/adapter.js";
import { SUBJECTS, folderOf, type Subject } from "../mapping/subjects.js";
import { unfold } from "../text.js";
import { randomWord } from "../client/trial.js";

/** The account that a proof plants in. */
export interface Ground extends Backends {
  /** Runs work that plants in these backends, within the guards of a reset. */
  readonly planting: (backends: readonly string[], work: () => Promise<void>) => Promise<void>;
}

export async function prove(kind: Kind, read: ProofReader, backends: Ground, task: Task): Promise<void> {
  const subject = subjectFor(kind, backends);
  if (typeof read !== "function")
    throw new McptestError("usage", "`prove` needs a function.", "Give it one that reads the planted item.");
  await backends.planting([SUBJECTS[subject].backend], () => plantAndRead(subject, read, backends, task));
}

async function plantAndRead(
  subject: Subject,
  read: ProofReader,
  backends: Backends,
  task: Task,
): Promise<void> {
  const { kind } = SUBJECTS[subject];
  // Files go into the drive's root, where a plain listing shows them.
  const store = await backendAdapter(subject, backends, task, "");
  const [marker, proof] = [randomWord(), randomWord()];
  const draft = { ...proofDraftOf(subject, backends.manifest, marker, proof), path: `${marker}.txt` };
  try {
    await store.plant(marker, draft);
    const [stored] = await store.find(marker);
    if (!stored) {
      const message = `The ${kind} that was planted in ${store.label} is gone.`;
      throw new McptestError("server", message, "Reset nothing while a proof is under way.");
    }
    // A listing of files shows only names, and the name that the reader is told proves nothing.
    if (kind === "file") await store.plant(marker, { ...draft, path: `${marker}-${proof}.txt` });
    const planted = { query: marker, ...placeOf(kind, stored, draft), ...scratchWindowOf(backends.manifest) };
    if (await shows(await read(planted), proof)) return;
    throw new McptestError(
      "refused",
      `The result does not show the ${kind} planted in ${store.label}, so it may come from another account than "${backends.config.user}".`,
      "Check the login, and the alias of its client, and restart the server if they have changed. The function must return what it reads.",
    );
  } finally {
    for (const stored of await store.find(marker)) await store.remove(stored);
    await store.sweep?.(marker);
  }
}

function subjectFor(kind: Kind, { targets }: Backends): Subject {
  const held = targets.flatMap(({ kinds }) => kinds);
  const subject = (Object.keys(SUBJECTS) as Subject[]).find((one) => SUBJECTS[one].kind === kind);
  if (subject && held.includes(kind)) return subject;
  throw new McptestError(
    "usage",
    `No backend of the account holds the kind "${kind}".`,
    `Give one of ${held.join(", ")}.`,
  );
}

function placeOf(kind: Kind, { address }: Found, draft: Fields): Pick<Planted, "id" | "path" | "folder"> {
  const id = String(address["item.uid"]);
  if (kind === "note") return { id, path: id, folder: draft["notebook.id"] ?? "" };
  const given = String(address["item.path"]);
  if (kind === "file") return { id, path: given, folder: "" };
  if (kind === "mail") return { id, path: given, folder: folderOf(folderOf(given)) };
  const folder = decodeURIComponent(posix.basename(folderOf(given)));
  return { id, path: `${folder}/${posix.basename(given)}`, folder };
}

async function shows(result: unknown, proof: string): Promise<boolean> {
  // It knows a word in base64 too, in which MCP servers give files.
  const forms = new Secrets();
  forms.add(proof);
  // Only the result itself is read to its end. A property of it may be a socket, which has none.
  const parts = new Set([result]);
  if (isStream(result)) for await (const chunk of result) parts.add(chunk);
  let text = "";
  for (const part of parts) {
    if (typeof part === "string") text += part;
    else if (part instanceof Response || part instanceof Blob) text += await part.text();
    else if (types.isAnyArrayBuffer(part) || ArrayBuffer.isView(part))
      text += new TextDecoder().decode(part as ArrayBuffer);
    else if (typeof part === "object" && part !== null) for (const inner of partsOf(part)) parts.add(inner);
  }
  return forms.occurIn(unfold(text));
}

function isStream(value: unknown): value is AsyncIterable<unknown> {
  const isAsync = typeof value === "object" && value !== null && Symbol.asyncIterator in value;
  return isAsync || types.isGeneratorObject(value);
}

/** Without getters, which may throw or fetch. */
function partsOf(object: object): Iterable<unknown> {
  if (types.isMap(object) || types.isSet(object)) return object;
  return Object.values(Object.getOwnPropertyDescriptors(object)).map(({ value }): unknown => value);
}
