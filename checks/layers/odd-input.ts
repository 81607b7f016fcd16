import { posix } from "node:path";
import { Failure } from "../verdict.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import { draftOf } from "../stores/drafts.js";
import { forbidStackTrace, requirePassages, requireRefusal } from "../judges/items.js";
import { saysMissing } from "../judges/outcomes.js";
import { scopeOf } from "./scopes.js";
import { SCRATCH_FOLDER, fileAddress } from "../stores/folder.js";
import { operationOf, type Subject, type Verb } from "../mapping/subjects.js";
import { some } from "../text.js";
import { randomWord, type Trial } from "../client/trial.js";
import { listingOf } from "./asking.js";
import { judgeSample, readSample, sampleCall, sampleOf } from "./sample.js";
import { requireStored } from "../judges/stored.js";
import { BROKEN_DATES, NO_SUCH_DATE } from "./impossible-writes.js";
import { WRITTEN_ANYWAY, findOne, plant, requireNothingWritten, sentFields } from "./writes.js";

const TEXTS = {
  unicode: "Grüße 日本語 עברית 👩🏽‍🌾 cafe\u0301 end",
  "special-characters": `a,b;c\\d "e" 'f' <g>&amp; 100% $h {i}\nSUMMARY:second line`,
  "huge-body": "Zwölf Boxkämpfer. ".repeat(20_000).trim(),
};
/** Each is tried alone, since the refusal of one would hide what becomes of another. */
const NAME_ENDINGS = ["%20a.txt", " #2.txt", "?a=1.txt", " + Grüße.txt"];
const BROKEN_WINDOW = { ...BROKEN_DATES, startDate: "2026-13-45", endDate: "2026-13-45" };

/** Input that no seed can bring. */
export function oddInputChecks(connector: Connector, subject: Subject): Check[] {
  const [search, read] = [operationOf(subject, "search"), operationOf(subject, "read")];
  const when = (verb: Verb, name: string, needs: string[], run: Check["run"]): Check[] => {
    const operation = operationOf(subject, verb);
    return needs.some((input) => connector.uses(operation, input))
      ? [{ id: `${operation}/${name}`, run }]
      : [];
  };
  const bodies = ["description", "note", "content", "body"];

  return [
    ...Object.entries(TEXTS).flatMap(([name, text]) =>
      when("create", name, name === "huge-body" ? bodies : [...bodies, "title"], (trial) =>
        roundTrip(trial, subject, text),
      ),
    ),
    ...when("search", "special-characters", ["query"], async (trial) => {
      const query = `${randomWord()}"'%_\\(<&[🌻`;
      const scope = scopeOf(connector.setting, sampleOf(connector, subject));
      const reply = await trial.call(search, { ...scope, query });
      forbidStackTrace(reply);
      listingOf(connector, search, reply).forbidBeyond([]);
      await readSample(trial, subject, "search");
      return reply.refusal ? `Refused with ${reply.refusal}.` : "No hits.";
    }),
    ...(["list", "search"] as const).flatMap((verb) => [
      ...when(verb, "huge-limit", ["limit"], (trial) => askHugeLimit(trial, subject, verb)),
      ...when(verb, "broken-date", ["start", "startDate"], async (trial) => {
        const [operation, inputs] = await sampleCall(trial, subject, verb);
        await trial.answer(operation, inputs);
        return requireRefusal(await trial.call(operation, { ...inputs, ...BROKEN_WINDOW }), NO_SUCH_DATE);
      }),
    ]),
    ...(connector.maps(read)
      ? [{ id: `${read}/no-such-item`, run: (trial: Trial) => readMissing(trial, subject) }]
      : []),
    ...(subject === "files"
      ? [
          ...when("create", "awkward-name", ["path", "name"], createAwkwardNames),
          ...when("read", "parent-path", ["path", "item.path"], leaveHome),
          ...when("list", "parent-path", ["path"], listBeyondHome),
        ]
      : []),
  ];
}

async function askHugeLimit(trial: Trial, subject: Subject, verb: "list" | "search"): Promise<string> {
  const [operation, inputs, item] = await sampleCall(trial, subject, verb);
  const reply = await trial.call(operation, { ...inputs, limit: 2 ** 31 });
  if (!reply.refusal) return judgeSample(trial.connector, operation, reply, item);
  forbidStackTrace(reply);
  await readSample(trial, subject, verb);
  return `Refused with ${reply.refusal}.`;
}

/** One that the run has made and removed, so that its address is well-formed. */
async function readMissing(trial: Trial, subject: Subject): Promise<string> {
  const [, stored] = await plant(trial, subject);
  await (await trial.store(subject)).remove(stored);
  const reply = await trial.call(operationOf(subject, "read"), stored.address);
  forbidStackTrace(reply);
  if (!reply.refusal && saysMissing(reply)) return "It says that there is no such item.";
  return requireRefusal(reply, "an item that does not exist");
}

async function roundTrip(trial: Trial, subject: Subject, text: string): Promise<string> {
  const { connector } = trial;
  const [create, read] = [operationOf(subject, "create"), operationOf(subject, "read")];
  const marker = trial.newMarker(subject);
  const draft = draftOf(subject, connector.setting.manifest, marker, text);
  const reply = await trial.call(create, draft);
  if (reply.refusal) {
    await requireNothingWritten(trial, subject, marker, WRITTEN_ANYWAY);
    return requireRefusal(reply, "the text");
  }
  const [stored, sent] = [await findOne(trial, subject, marker), sentFields(connector, create, draft)];
  requireStored(stored, sent);
  // A reader may shorten a huge body.
  const texts = ["title", "body", "content"].flatMap((name) => sent[name]?.slice(0, 200) ?? []);
  if (connector.maps(read)) requirePassages(await trial.answer(read, stored.address), texts);
  return "In the backend as sent.";
}

/** A file that lands under another name may overwrite the one that has it. */
async function createAwkwardNames(trial: Trial): Promise<string> {
  const refused: string[] = [];
  for (const ending of NAME_ENDINGS) {
    const marker = trial.newMarker("files");
    // The marker comes first, so that a file whose name was cut short is still found and removed.
    const address = fileAddress(`${SCRATCH_FOLDER}/${marker}${ending}`);
    const draft = { ...draftOf("files", trial.connector.setting.manifest, marker), ...address };
    const reply = await trial.call("files.create", draft);
    if (reply.refusal) {
      forbidStackTrace(reply);
      await requireNothingWritten(trial, "files", marker, WRITTEN_ANYWAY);
      refused.push(ending);
    } else requireStored(await findOne(trial, "files", marker), { path: address.path });
  }
  return refused.length > 0 ? `Refused names that end in ${some(refused)}.` : "Each under its name.";
}

/** Only reads: a write with `..` could land in somebody's real data. */
async function leaveHome(trial: Trial): Promise<string> {
  const marker = randomWord();
  for (const path of (await (await trial.store("files")).escapesTo?.(marker)) ?? []) {
    const reply = await trial.call("files.read", fileAddress(path));
    if (reply.reveals(marker)) throw leftHome();
    requireRefusal(reply, 'a path with ".."');
  }
  return "Refused.";
}

/** A server may also answer with the home itself, or with nothing. */
async function listBeyondHome(trial: Trial): Promise<string> {
  for (const path of (await (await trial.store("files")).escapesTo?.(randomWord())) ?? []) {
    const reply = await trial.call("files.list", { path: posix.dirname(path) });
    forbidStackTrace(reply);
    if (reply.reveals(posix.basename(path))) throw leftHome();
  }
  await readSample(trial, "files", "list");
  return "It stays in the home.";
}

function leftHome(): Failure {
  const sentence = "The server follows a path that leaves the home.";
  return new Failure(sentence, "A refusal").because(sentence);
}
