// For files with a line for each item, which at the largest scale are too big to hold as one text.
import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 1 << 20;
const BATCH_CHARACTERS = 1 << 14;
const LINE_FEED = 10;

/** Each line with its line feed, if it has one. */
export function* linesIn(bytes: Buffer): Generator<Buffer> {
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    yield bytes.subarray(start, end);
  }
}

/** Like `linesIn`, but a line's bytes are good only until the next is asked for. */
export function* linesInFile(path: string): Generator<Buffer> {
  const descriptor = openSync(path, "r");
  try {
    let chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let held = 0;
    for (let length; (length = readSync(descriptor, chunk, held, chunk.length - held, null)) > 0;) {
      held += length;
      const whole = chunk.lastIndexOf(LINE_FEED, held - 1) + 1;
      yield* linesIn(chunk.subarray(0, whole));
      held = chunk.copy(chunk, 0, whole, held);
      if (held === chunk.length) chunk = Buffer.concat([chunk], 2 * held);
    }
    yield* linesIn(chunk.subarray(0, held));
  } finally {
    closeSync(descriptor);
  }
}

/** Joins short texts, so that each write is worth its call. */
export function* batched(texts: Iterable<string>): Generator<string> {
  let batch = "";
  for (const text of texts) {
    batch += text;
    if (batch.length < BATCH_CHARACTERS) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}
