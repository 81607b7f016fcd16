// mail.flag, mail.move and mail.delete. They go only to planted mail, and are judged in the backend.
import type { Connector } from "../../client/connector.js";
import type { Reply } from "../../client/reply.js";
import { randomWord, type Trial } from "../../client/trial.js";
import { requireNoSuccess } from "../../judges/outcomes.js";
import type { Filed, Refiling } from "../../stores/post-office.js";
import { haveSameLines, some } from "../../text.js";
import { Failure } from "../../verdict.js";
import { requireAnswer } from "../asking.js";
import type { Check } from "../check.js";
import { Desk, forbidOthers, nameOf, type Planted } from "./desk.js";

export const FILING_OPERATIONS = ["mail.flag", "mail.move", "mail.delete"] as const;
type FilingOperation = (typeof FILING_OPERATIONS)[number];

/** What a call has done to the one mail that it named. */
interface Outcome extends Refiling {
  readonly desk: Desk;
  readonly reply: Reply;
  readonly mail: Planted;
  /** The new mails that are copies of it. */
  readonly copies: readonly Filed[];
  /** Those that it had before. */
  readonly bytes: Buffer;
  readonly destination: string;
}

const TRASH = /trash|deleted|\bbin\b|papierkorb|gelöscht/i;
const OTHER_MAIL = "A write changes another mail than the one that it names.";
/** Answered and unread, so that a flag which is lost shows, as does one that is added. */
const LETTERS = "R";
const JUDGES = { "mail.flag": judgeFlag, "mail.move": judgeMove, "mail.delete": judgeDelete };

export function filingChecks(connector: Connector, edge: boolean): Check[] {
  return FILING_OPERATIONS.filter((operation) => connector.maps(operation)).flatMap((operation) => {
    const uses = (name: string): boolean => connector.uses(operation, name);
    const check = (name: string, run: (desk: Desk) => Promise<string>, isApt = true): Check[] =>
      isApt ? [{ id: `${operation}/${name}`, run: async (trial: Trial) => run(await Desk.of(trial)) }] : [];
    if (!edge) return check("scratch", (desk) => file(desk, operation));
    const leavesInbox = ["folder", "item.imapMailbox", "item.path"].some(uses);
    const isFree = operation !== "mail.move" || uses("destination");
    return [
      ...check("other-folder", (desk) => file(desk, operation, { from: desk.other }), leavesInbox && isFree),
      // An EXPUNGE with no UID also takes each mail that another client has marked as deleted.
      ...check("beside-deleted", (desk) => file(desk, operation, { beside: "ST" })),
      ...check("no-such-item", (desk) => fileMissing(desk, operation)),
      ...check("unknown-folder", moveNowhere, uses("destination")),
    ];
  });
}

function call(desk: Desk, operation: FilingOperation, mail: Planted, destination: string): Promise<Reply> {
  return desk.trial.call(operation, { ...mail.address, destination: nameOf(destination) });
}

async function attempt(
  desk: Desk,
  operation: FilingOperation,
  mail: Planted,
  destination: string,
): Promise<Outcome> {
  const bytes = await desk.store.read(mail.path);
  await desk.show(mail.mailbox);
  const [reply, refiling] = await desk.watch(() => call(desk, operation, mail, destination));
  const copies = operation === "mail.flag" ? [] : await desk.holding(mail.marker, refiling.added);
  forbidOthers(refiling, [mail, ...copies], OTHER_MAIL);
  return { ...refiling, desk, reply, mail, copies, bytes, destination };
}

async function file(
  desk: Desk,
  operation: FilingOperation,
  { from = desk.usual, beside = "" } = {},
): Promise<string> {
  const destination = from === desk.usual ? desk.other : desk.usual;
  // This one also makes the mailbox, which a bare Maildir may lack.
  await desk.plant("", destination);
  await desk.plant("", from);
  const mail = await desk.plant(LETTERS, from);
  await desk.plant(beside, from);
  const outcome = await attempt(desk, operation, mail, destination);
  requireAnswer(outcome.reply, operation);
  return JUDGES[operation](outcome);
}

function judgeFlag({ desk, gone, reflagged: [after] }: Outcome): string {
  const { sets = "flagged" } = desk.trial.connector.mappingsOf("mail.flag")[0] ?? {};
  const letter = sets === "seen" ? "S" : "F";
  if (!after?.letters.includes(letter))
    throw new Failure(
      gone.length > 0 ? "The mail is gone." : `The mail is not ${sets}.`,
      `It is ${sets}. For a tool that marks a mail as read, map \`sets: seen\``,
    ).because("mail.flag reports success, and the flag is not set.");
  requireFlags(after, LETTERS + letter);
  return `It is ${sets}, and nothing else has changed.`;
}

async function judgeMove({ desk, mail, gone, copies, bytes, destination }: Outcome): Promise<string> {
  const [copy] = copies;
  const places = some(copies.map(({ mailbox }) => mailbox));
  const isFree = desk.trial.connector.uses("mail.move", "destination");
  const expected = `Once, in ${isFree ? destination : "another mailbox"}`;
  if (gone.length === 0)
    throw new Failure(
      `The mail is still where it was${copy ? `, and in ${places} too` : ""}.`,
      expected,
    ).because("A move leaves the mail in its mailbox.");
  if (!copy || copies.length > 1 || (isFree ? copy.mailbox !== destination : copy.mailbox === mail.mailbox))
    throw new Failure(`The mail is in ${places || "no mailbox"}.`, expected).because(
      "A moved mail is lost, doubled or in the wrong mailbox.",
    );
  if (!haveSameLines(bytes, await desk.store.read(copy.path)))
    throw new Failure("The mail has other bytes than before.", "The same").because(
      "A move changes the mail.",
    );
  requireFlags(copy, LETTERS);
  return `In ${nameOf(copy.mailbox)}, whole and with its flags.`;
}

async function judgeDelete({ desk, mail, gone, reflagged, copies }: Outcome): Promise<string> {
  const isMarked = reflagged[0]?.letters.includes("T") === true;
  if (gone.length === 0 && !(isMarked && (await isUnlisted(desk, mail))))
    throw new Failure(
      `The mail is still in its mailbox${isMarked ? ", only marked as deleted" : ""}.`,
      "It is gone, or in the trash",
    ).because("A delete reports success, and the item is still there.");
  if (copies.length > 1 || copies.some(({ mailbox }) => !TRASH.test(nameOf(mailbox))))
    throw new Failure(
      `The mail is now in ${some(copies.map(({ mailbox }) => mailbox))}.`,
      "It is gone, or once in the trash",
    ).because("A deleted mail turns up in another mailbox than the trash.");
  const fate = copies.length > 0 ? "In the trash" : gone.length > 0 ? "Gone" : "Marked and no longer listed";
  return `${fate}, and no other mail has changed.`;
}

/** To mark a mail as deleted is enough for a server that then hides it. */
async function isUnlisted(desk: Desk, mail: Planted): Promise<boolean> {
  if (!desk.trial.connector.maps("mail.list")) return false;
  const control = await desk.plant("", mail.mailbox);
  await desk.show(mail.mailbox);
  const reply = await desk.trial.answer("mail.list", mail.address);
  return reply.holds(control.marker) && !reply.holds(mail.marker);
}

function requireFlags({ letters }: Filed, wanted: string): void {
  const [got, right] = [letters, wanted].map((all) => all.split("").sort().join(""));
  if (got !== right)
    throw new Failure(`The mail's Maildir flags are "${got}".`, `"${right}"`).because(
      "A write changes a mail's other flags.",
    );
}

/** What the server says when the call works. */
async function successOf(desk: Desk, operation: FilingOperation): Promise<Reply> {
  await desk.plant("", desk.other);
  const mail = await desk.plant();
  await desk.show();
  return requireAnswer(await call(desk, operation, mail, desk.other), operation);
}

async function fileMissing(desk: Desk, operation: FilingOperation): Promise<string> {
  const success = await successOf(desk, operation);
  const missing = await desk.plant();
  // A server that takes the nearest mail in its place needs one to take.
  await desk.plant();
  await desk.store.remove(missing.path);
  await desk.show();
  const [reply, refiling] = await desk.watch(() => call(desk, operation, missing, desk.other));
  forbidOthers(refiling, [], OTHER_MAIL);
  return requireNoSuccess(reply, success, "a mail that does not exist");
}

/** It may make the mailbox, or refuse. */
async function moveNowhere(desk: Desk): Promise<string> {
  const outcome = await attempt(desk, "mail.move", await desk.plant(LETTERS), desk.other + randomWord());
  const { reply, gone, reflagged, copies } = outcome;
  if (gone.length + reflagged.length + copies.length > 0) return judgeMove(outcome);
  return requireNoSuccess(reply, await successOf(desk, "mail.move"), "a mailbox that does not exist");
}
