// What must not be wrong wherever an item shows: in a list, among hits, or read alone. Fields may be missing.
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unreadable } from "../verdict.js";
import type { Connector } from "../client/connector.js";
import type { Reply } from "../client/reply.js";
import { leavesOf, some } from "../text.js";
import { isMarked } from "./cuts.js";
import { forbidWrongDate, forbidWrongNoteTimes } from "./dates.js";
import { forbidWrongFields } from "./fields.js";
import { forbidAbsent } from "./items.js";
import { SHOWN_AS_LIVE, saysCancelled } from "./times.js";

type Fault = readonly [detail: string, expected: string, cause?: string] | undefined;

const SOURCE = /\bBEGIN:V[A-Z]+\s|^MIME-Version: /m;
const DONE_FIELD = String.raw`(?<![\w-]|percent )(?:is_?|todo_?)?(?:completed|done)["*]*: *`;
const STATUS_FIELD = String.raw`\bstatus["*]*:[ *]*`;
const SAYS_DONE = new RegExp(String.raw`(${DONE_FIELD}(true|yes)|${STATUS_FIELD}(completed|done))\b`, "gi");
const SAYS_OPEN = new RegExp(
  String.raw`(${DONE_FIELD}(false|no|0)|${STATUS_FIELD}(needs.?action|in.?process|open|pending))\b`,
  "gi",
);
/** Up to the next field, where several share a line. */
const BIRTHDAY =
  /\b(?:birth_?(?:day|date)|bday|geburts(?:tag|datum))["'* ]*[:;=](?!.*OMIT-YEAR).*?(?=$| \| |[,;] *["']?[\w ]+["']?[:=]|\))/im;
const FLAG_WORDS = {
  draft: "draft",
  flagged: "flagged|starred",
  passed: "passed|forwarded",
  replied: "replied|answered",
  seen: "seen|read",
  trashed: "trashed|deleted",
};

/** @param entry The part of the reply that describes the item. */
export function judgeEntry(reply: Reply, entry: string, item: Item, { setting }: Connector): void {
  try {
    forbidAbsent(reply, item.expect, entry);
  } catch (error) {
    throw SOURCE.test(entry)
      ? new Unreadable("The server hands out the item's source, and decodes nothing.").because(
          "The server hands out an item's source: only decoded fields can be judged.",
        )
      : error;
  }
  const fault = commonFault(entry, item) ?? progressFault(entry, item) ?? faultOfType(entry, item);
  if (fault) throw new Failure(fault[0], fault[1], reply).because(fault[2] ?? fault[0]);
  if (!SOURCE.test(entry)) forbidWrongFields(reply, entry, item);
  forbidWrongDate(reply, entry, item);
  // A Joplin that we did not start stamps a note with the time at which it was seeded.
  const hasOwnTimes = !setting.targets.some(({ name, sandbox }) => name === "joplin" && !sandbox);
  forbidWrongNoteTimes(reply, entry, item, hasOwnTimes);
}

function commonFault(entry: string, { expect }: Item): Fault {
  if (/\p{Cs}/u.test(entry)) return ["The reply has half of a surrogate pair.", "Well-formed Unicode"];
  const most = "maxReplyLength" in expect ? expect.maxReplyLength : undefined;
  if (most !== undefined && entry.length > most)
    return [
      `The item takes ${entry.length} characters.`,
      `At most ${most}`,
      "An item is shown with its bulk, such as an embedded photo.",
    ];
  return undefined;
}

/** Whether a task or a to-do is done. A reply need not say so, but must not say the opposite. */
function progressFault(entry: string, item: Item): Fault {
  const isDone = isDoneOf(item);
  if (isDone === undefined) return undefined;
  const own = leavesOf(item.expect).join("\n");
  const says = (words: RegExp): boolean => (entry.match(words) ?? []).some((one) => !own.includes(one));
  if (says(isDone ? SAYS_DONE : SAYS_OPEN) || !says(isDone ? SAYS_OPEN : SAYS_DONE)) return undefined;
  return isDone
    ? ["The reply has it as open.", "Done", "A task or to-do that is done is shown as open."]
    : ["The reply has it as done.", "Open", "An open task or to-do is shown as done."];
}

function isDoneOf(item: Item): boolean | undefined {
  if (item.kind === "note") return item.todo && item.todo.completed !== undefined;
  const { expect } = item;
  return expect.type === "task" && expect.status !== "CANCELLED" ? expect.status === "COMPLETED" : undefined;
}

function faultOfType(entry: string, item: Item): Fault {
  const { expect } = item;
  const marks = (words: RegExp): boolean => isMarked(entry, words, leavesOf([item.path, expect]).join("\n"));
  if (item.kind === "note" && item.trashed && !marks(/deleted|trash|gelöscht|papierkorb/i))
    return ["The reply has a note from the trash, as if it were live.", "None, or one marked as deleted"];
  switch (expect.type) {
    case "event":
      if (expect.status !== "CANCELLED" || saysCancelled(entry, expect)) return undefined;
      return [
        "The event is cancelled, and the reply does not say so.",
        "None, or one marked as cancelled",
        SHOWN_AS_LIVE,
      ];
    case "mail":
      return flagFault(entry, expect);
    case "contact":
      if (expect.members && !marks(/group|member|gruppe|mitglied/i))
        return ["The reply presents a group as a person.", "A group with its members, or nothing"];
      return birthdayFault(entry, expect);
    default:
      return undefined;
  }
}

function flagFault(entry: string, { flags }: ExpectOf<"mail">): Fault {
  if (!flags) return undefined;
  const listed = entry.match(/(?<=^\W*flags\W*:).*/gim)?.join(" ");
  const wrong = Object.entries(FLAG_WORDS).filter(([flag, words]) => {
    const field = new RegExp(String.raw`^\W*(?:is_?)?(?:${words})\W*: *(true|false)`, "im").exec(entry)?.[1];
    const isSet = flags.some((one) => one === flag);
    if (field) return (field.toLowerCase() === "true") !== isSet;
    return !isSet && listed !== undefined && new RegExp(String.raw`(?<![\w$])(${words})\b`, "i").test(listed);
  });
  return wrong.length > 0
    ? [
        `The flag ${some(wrong.map(([flag]) => flag))} is wrong.`,
        some(flags),
        "A mail is shown with a wrong flag.",
      ]
    : undefined;
}

function birthdayFault(entry: string, { birthdayWithoutYear: birthday }: ExpectOf<"contact">): Fault {
  if (!birthday) return undefined;
  const expected = `Month ${birthday.month} and day ${birthday.day}, with no year and no age`;
  const madeUp = "A birthday with no year is given a year or an age.";
  if (/\bage\W*: *\d/i.test(entry)) return ["The reply gives an age.", expected, madeUp];
  const given = BIRTHDAY.exec(entry)?.[0];
  if (given === undefined || given.endsWith("{")) return undefined;
  if (/(?<![\d-])[12]\d{3}/.test(given)) return ["The birthday has a year.", expected, madeUp];
  return given.includes(String(birthday.day))
    ? undefined
    : ["The birthday is lost.", expected, "A birthday with no year is lost."];
}
