import { mapLimited } from "../core/support/concurrency.js";
import { McptestError, messageOf } from "../core/support/errors.js";
import type { Task } from "../core/support/reporter.js";
import { render, renderRecordings, type Source } from "./formats.js";
import type { Output } from "./layout.js";
import { Pace } from "./pace.js";
import { ORIGINS, UnfitText } from "./unfit-text.js";

/** How many files of each queue are made at once. Waiting for ffmpeg holds up nothing else. */
const QUEUES = { media: 32, big: 2, others: 32 };
const BIG_BYTES = 4e6;

interface Order extends Task {
  /** Asked for only if there is a recording. Without a program, what holds one has no bytes. */
  readonly encoder: () => Promise<string | undefined>;
  readonly keep: (output: Output, bytes: Buffer | undefined) => Promise<void>;
}

/** Turns content into bytes. If one file fails the others are still made, and nothing runs on after the error. */
export async function makeAll(outputs: readonly Output[], order: Order): Promise<void> {
  const { keep, signal } = order;
  const parts = new Set(outputs.flatMap(({ content }) => partsOf(content)));
  const recordings = [...new Set([...outputs.map(({ content }) => content), ...parts].filter(isRecording))];
  const made = new Map<Source, Promise<Buffer>>();

  function bytesOf(content: Source): Promise<Buffer> {
    const bytes =
      made.get(content) ??
      (isRecording(content)
        ? encoded.then((all) => all[recordings.indexOf(content)] as Buffer)
        : render(content.format, content, bytesOf));
    // A part is made once, however many files hold it. Nothing else is kept, so memory does not grow.
    if (parts.has(content)) made.set(content, bytes);
    return bytes;
  }

  // First, since each of the many steps to its launch would wait while a library loads.
  const program = recordings.length > 0 ? await order.encoder() : undefined;
  let encoded = Promise.resolve<readonly Buffer[]>([]);
  if (program !== undefined) {
    await new Promise<void>((launched) => {
      encoded = renderRecordings(recordings, bytesOf, program, signal, launched);
      encoded.catch(() => launched());
    });
  }

  const pace = new Pace(order, "Fixtures: made", outputs.length);
  const failures: unknown[] = [];
  async function make(output: Output, queue: string): Promise<void> {
    signal.throwIfAborted();
    try {
      const canBeMade = queue !== "media" || program !== undefined;
      await keep(
        output,
        canBeMade ? await bytesOf(output.content).catch(explain(output.content, signal)) : undefined,
      );
    } catch (error) {
      failures[0] ??= error;
    }
    await pace.advance();
  }
  // A few documents take as long as thousands of filler items, and at the start would spoil the estimate.
  const ordered = outputs.toSorted((a, b) => Number(b.filler ?? false) - Number(a.filler ?? false));
  const queues = Object.entries(QUEUES);
  await mapLimited(queues, queues.length, ([name, atOnce]) =>
    mapLimited(
      ordered.filter(({ content }) => queueOf(content) === name),
      atOnce,
      (output) => make(output, name),
    ),
  );
  if (failures.length > 0) throw failures[0];
}

const isRecording = (content: Source) => content.format === "recording";

/** All content inside this, at any depth. */
function partsOf(holder: object, found: Source[] = []): Source[] {
  for (const value of Object.values(holder) as unknown[]) {
    if (typeof value !== "object" || value === null) continue;
    if ("format" in value) found.push(value as Source);
    partsOf(value, found);
  }
  return found;
}

function queueOf(content: Source): keyof typeof QUEUES {
  if (isRecording(content) || partsOf(content).some(isRecording)) return "media";
  return "size" in content && content.size > BIG_BYTES ? "big" : "others";
}

const explain =
  (content: Source, signal: AbortSignal) =>
  (error: unknown): never => {
    throw error instanceof McptestError || signal.aborted ? error : failureOf(content, error);
  };

function failureOf(source: Source, cause: unknown): McptestError {
  const origin = ORIGINS.get(source);
  if (cause instanceof UnfitText) {
    const seed = origin ? `"${origin.id}"` : `A ${source.format}`;
    const fields = cause
      .fieldsIn(source)
      .map((path) => `\`${((origin?.field ?? "content") + path).replace(/^\./, "")}\``);
    const message = `${seed} has a wrong ${fields.join(" or ")}: ${cause.message}.`;
    return new McptestError(
      "fixtures",
      message,
      "Change the text, or put a finished file into the `include` folder.",
      { cause },
    );
  }
  const place = origin ? ` for "${origin.id}"` : "";
  return new McptestError(
    "fixtures",
    `The ${source.format} generator failed${place}: ${messageOf(cause)}`,
    "Check the seed. If a package is missing or damaged, install mcptest's dependencies again.",
    { cause },
  );
}
