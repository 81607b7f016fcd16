// A tool that takes several ids may tell of each one's fate in an ordinary reply, with no error.
import type { Reply } from "../client/reply.js";
import { Failure } from "../verdict.js";
import { NOT_FOUND, forbidStackTrace } from "./items.js";

/** A field such as `failed_ids` that is not empty. */
const FAILED_FIELD = /^(failed|missing|not_?found)\w*: (?!(0|false|null|none)?$)/im;
const SETBACK =
  /^(0|no|not|none|nothing|false|unknown|unable|cannot|\w+n't|fail\w*|errors?|fehl\w*|kein\w*)$/i;

export function saysMissing(reply: Reply): boolean {
  const words = reply.withoutEchoes();
  return NOT_FOUND.test(words) || FAILED_FIELD.test(words);
}

/** @param success The reply to a like call that has worked. What it says too, such as "0 failed", tells nothing. */
export function requireNoSuccess(reply: Reply, success: Reply, what: string): string {
  forbidStackTrace(reply);
  if (reply.refusal) return `Refused with ${reply.refusal}.`;
  if (saysSetback(reply, success)) return "It says that nothing was done.";
  throw new Failure(
    `The server reports success for ${what}.`,
    "An error, or word that nothing was done",
    reply,
  ).because(`A write reports success for ${what}.`);
}

export function saysSetback(reply: Reply, success: Reply): boolean {
  const usual = setbacksIn(success);
  return (
    (saysMissing(reply) && !saysMissing(success)) || setbacksIn(reply).some((one) => !usual.includes(one))
  );
}

/** Each with the word before it, which tells "failed: 0" from "deleted: 0". */
function setbacksIn(reply: Reply): string[] {
  const words =
    reply
      .withoutEchoes()
      .replace(/\d[\d.:-]+\d/g, "")
      .match(/[\p{L}\d']+/gu) ?? [];
  return words.flatMap((word, index) => (SETBACK.test(word) ? `${words[index - 1] ?? ""} ${word}` : []));
}
