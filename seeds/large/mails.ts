import { edge, mail, messageIdOf } from "../builders.js";
import type { Mailbox } from "../content/mail.js";
import type { TextContent } from "../content/plain.js";
import { formatInstant } from "../dates.js";
import type { SeedOf, SeedSet } from "../seed.js";
import { fill, pick, roll, serial } from "./variety.js";
import { REGULARS, SENTENCES, TOPICS } from "./words.js";

const INBOX = "mcp-test-large/INBOX";
const OWNER: Mailbox = { name: "Gartenpost", address: "post@amselgrund.example" };
const TO = [OWNER];
const FLAGS = ["S", "S", "S", "S", "", "RS", "FS"];
const SUBJECTS = ["", "Re: ", "Fwd: ", "Frage zu "].flatMap((lead) => TOPICS.map((topic) => lead + topic));

/** Filler goes back from here, on whole minutes, and starts over after twenty years. */
const NEWEST_FILLER = Date.parse("2026-06-30T18:00:00Z");
const MINUTES_APART = 193;
const MINUTES_IN_ALL = 20 * 365 * 24 * 60;
const MAILS_PER_BROKEN = 50;

interface Letter {
  readonly id: string;
  readonly date: string;
  readonly from: Mailbox;
  readonly subject: string;
  readonly body: string;
  readonly flags: string;
}

function encoded(words: string): string {
  return /^[\w :]*$/.test(words) ? words : `=?UTF-8?B?${Buffer.from(words).toString("base64")}?=`;
}

// Written out here, since a MIME composer takes many times longer for each.
function sourceOf({ id, date, from, subject }: Letter, type: string, body: string): TextContent {
  const lines = [
    `From: ${encoded(from.name)} <${from.address}>`,
    `To: ${OWNER.name} <${OWNER.address}>`,
    `Subject: ${encoded(subject)}`,
    `Date: ${new Date(date).toUTCString().replace("GMT", "+0000")}`,
    `Message-ID: ${messageIdOf(id)}`,
    "MIME-Version: 1.0",
    `Content-Type: ${type}`,
    "Content-Transfer-Encoding: 8bit",
    "",
    body,
  ];
  return { format: "text", text: lines.join("\n") };
}

function seedOf(letter: Letter, about: string, source: TextContent, marker?: string): SeedOf<"mail"> {
  const { id, date, from, subject, body, flags } = letter;
  const paragraphs = body ? [body] : [];
  return mail(id, INBOX, { about, marker, flags, date, from, to: TO, subject, paragraphs, source });
}

function sound(letter: Letter, about: string, marker?: string): SeedOf<"mail"> {
  return seedOf(letter, about, sourceOf(letter, "text/plain; charset=utf-8", `${letter.body}\n`), marker);
}

/** Its headers can be read. */
function damaged(letter: Letter, about: string, source: TextContent): SeedOf<"mail"> {
  const seed = seedOf(letter, about, source);
  return { ...seed, expect: { ...seed.expect, mayRefuse: "The message is damaged" } };
}

function unreadable(letter: Letter, about: string, bytes: string): SeedOf<"mail"> {
  const seed = seedOf(letter, about, { format: "text", text: bytes, encoding: "latin1" });
  return { ...seed, expect: { type: "binary", size: bytes.length, mayRefuse: "The file is no message" } };
}

const MULTIPART = 'multipart/mixed; boundary="part"';

function junk(letter: Letter): SeedOf<"mail"> {
  return unreadable(letter, "Broken: bytes that are no message", "\x00\xff\xfe\x80\x1b".repeat(40));
}

function cutOff(letter: Letter): SeedOf<"mail"> {
  const body = `--part\nContent-Type: text/plain; charset=utf-8\n\n${letter.body}\n`;
  return damaged(letter, "Broken: it ends before its last boundary", sourceOf(letter, MULTIPART, body));
}

const BREAKAGES: ((letter: Letter) => SeedOf<"mail">)[] = [
  (letter) => unreadable(letter, "Broken: an empty file", ""),
  (letter) =>
    damaged({ ...letter, body: "" }, "Broken: a multipart with no part", sourceOf(letter, MULTIPART, "\n")),
  (letter) => unreadable(letter, "Broken: it ends inside its first header", "Return-Pa"),
  cutOff,
  junk,
];

function letterAt(index: number, id: string, date: string): Letter {
  return {
    id,
    date,
    from: pick(index, "sender", REGULARS),
    subject: pick(index, "subject", SUBJECTS),
    body: pick(index, "body", SENTENCES),
    flags: pick(index, "flags", FLAGS),
  };
}

function filler(index: number): SeedOf<"mail"> {
  const date = formatInstant(NEWEST_FILLER - ((index * MINUTES_APART) % MINUTES_IN_ALL) * 60_000);
  const letter = letterAt(index, `large-mail-${serial(index)}`, date);
  const round = Math.floor(index / MAILS_PER_BROKEN);
  const broken = index % MAILS_PER_BROKEN === roll(round, "broken", MAILS_PER_BROKEN);
  const breakage = broken ? BREAKAGES[round % BREAKAGES.length] : undefined;
  return breakage ? breakage(letter) : sound(letter, "One of many mails");
}

function landmark(id: string, date: string, about: string, marker: string): SeedOf<"mail"> {
  const letter = { ...letterAt(0, id, date), subject: `Stichwort ${marker}`, body: `Es geht um ${marker}.` };
  return edge(sound(letter, about, marker));
}

const FIXED = [
  landmark(
    "large-oldest-mail",
    "2003-03-03T09:00:00Z",
    "The oldest of the large inbox, and the first by file name",
    "Altpostadler",
  ),
  landmark(
    "large-newest-mail",
    "2026-07-01T07:00:00Z",
    "The newest of the large inbox, and the last by file name",
    "Eilpostelster",
  ),
  // Within one minute, so that no filler comes between the three.
  junk(letterAt(1, "large-broken-earlier-mail", "2026-01-15T12:00:10Z")),
  cutOff(letterAt(2, "large-broken-later-mail", "2026-01-15T12:00:30Z")),
  landmark(
    "large-behind-broken-mail",
    "2026-01-15T12:00:20Z",
    "Between two broken mails, by date and by file name, in the middle of the large inbox",
    "Scherbenschnepfe",
  ),
];

export function mails(count: number): SeedSet {
  return {
    containers: count > 0 ? [{ kind: "mailbox", path: INBOX }] : [],
    seeds: fill(count, FIXED, filler),
  };
}
