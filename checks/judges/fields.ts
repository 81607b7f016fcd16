// A reply may leave a field out, but what it shows under the field's name has to be right.
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { clip, leavesOf, some } from "../text.js";
import { msOf, stampsIn } from "./stamps.js";

type Contact = ExpectOf<"contact">;

interface Rule {
  /** As a sentence would name it. */
  readonly name: string;
  /** For a label in lower case, without spaces, dashes and underscores. */
  readonly label: RegExp;
  readonly expected: string;
  /** Undefined where the value says nothing either way. */
  isRight(value: string): boolean | undefined;
}

const FIELD = /^[^\p{L}\p{N}]*(\p{L}[\p{L}_ -]{0,30})["*]*(?::|=)[ *]*(.*)$/u;
/** Things within an entry that have a name or a description of their own. */
const NESTED = /calendar|alarm|remind|book|folder|attach|resource|^tags?$|member/;
const EMPTY = /^(null|none|undefined|\W*)$/i;
const YES = /^(true|yes|ja|1)$/i;
const NO = /^(false|no|nein|0)$/i;
export const TYPE_WORDS: Partial<Record<string, RegExp>> = {
  cell: /cell|mobil|handy/i,
  home: /home|privat|zuhause/i,
  work: /work|business|arbeit|geschäft|dienst|büro/i,
};
const USUAL_TYPES = /^(cell|home|work|fax|voice|pref|text|video|pager|textphone|other|main|mobile|iphone)$/;

export function forbidWrongFields(reply: Reply, entry: string, item: Item): void {
  const own = leavesOf(item.expect);
  forbidEscapes(reply, entry, item);
  const fields = fieldsIn(entry, new Set(own.flatMap((text) => text.split("\n").map((line) => line.trim()))));
  for (const rule of rulesFor(item, reply.config.locale)) {
    const values = fields.filter(([label, value]) => rule.label.test(label) && !EMPTY.test(value));
    const verdicts = values.map(([, value]) => rule.isRight(value));
    const [, value] = values[verdicts.indexOf(false)] ?? [];
    if (value === undefined || verdicts.includes(true)) continue;
    throw new Failure(
      `The ${rule.name} is wrong: the reply has ${some([value])}.`,
      clip(rule.expected, 200),
      reply,
    ).because(
      `The ${rule.name} of ${item.kind === "event" ? "an" : "a"} ${item.kind} is shown with a wrong value.`,
    );
  }
  if (item.expect.type === "contact") forbidWrongTypes(reply, entry, item.expect);
}

/** What a read of one contact could be expected to have, and does not. */
export function leftOutOf(reply: Reply, contact: Contact): string[] {
  const { organization, address, birthday, birthdayWithoutYear, note } = contact;
  const hasBirthday = /birth|bday|geburt|born/i.test(reply.text) || reply.holds(birthday ?? "--");
  return [
    organization && !reply.holds(organization) ? "organisation" : [],
    address && !reply.holds(address.street) ? "address" : [],
    (birthday ?? birthdayWithoutYear) && !hasBirthday ? "birthday" : [],
    note.split("\n").every((line) => reply.holds(line)) ? [] : "note",
  ].flat();
}

/** Each `label: value`, also where several share a line. @param own The item's lines, which are no fields. */
function fieldsIn(entry: string, own: ReadonlySet<string>): [label: string, value: string][] {
  let isNested = false;
  const lines = entry.split("\n").filter((line) => !own.has(line.trim()));
  return lines
    .flatMap((line) => line.split(" | "))
    .flatMap((part): [string, string][] => {
      const [, name, value = ""] = FIELD.exec(part) ?? [];
      if (name === undefined) return [];
      const label = name.toLowerCase().replace(/[_ -]/g, "");
      if (value === "{") isNested = NESTED.test(label);
      return isNested ? [] : [[label, value.trim()]];
    });
}

function rulesFor(item: Item, locale?: string): Rule[] {
  const { expect } = item;
  const description = /^(description|beschreibung)$/;
  if (item.kind === "note") return [flag("to-do mark", /^(is)?todo$/, item.todo !== undefined)];
  switch (expect.type) {
    case "contact":
      return [
        text("note", /^(notes?|notiz(en)?)$/, expect.note),
        text("organisation", /^(org|organi[sz]ation|company|firma)$/, expect.organization),
        text("job title", /^(jobtitle|position)$/, expect.jobTitle),
        text("given name", /^(givenname|firstname|vorname)$/, expect.givenName),
        text("family name", /^(familyname|lastname|surname|nachname)$/, expect.familyName),
        text(
          "street",
          /^(street|straße)$/,
          ...[expect.address, ...(expect.typedAddresses ?? [])].map((one) => one?.street),
        ),
        text(
          "city",
          /^(city|locality|stadt)$/,
          ...[expect.address, ...(expect.typedAddresses ?? [])].map((one) => one?.city),
        ),
        matching("mail address", /^e?mails?$/, /@/, expect.emails),
        birthday(expect, locale),
      ];
    case "event":
      return [
        text(
          "location",
          /^(location|ort)$/,
          expect.location,
          ...expect.occurrences.map((one) => one.location),
        ),
        // Each date of a series may have a description and a status of its own.
        ...(expect.occurrences.length > 1 || expect.cancelled
          ? []
          : [text("description", description, expect.description)]),
        ...(expect.status === "TENTATIVE"
          ? [matching("status", /^status$/, /^confirmed$/i, [expect.status])]
          : []),
        flag("all-day mark", /^((is)?allday|ganztägig)$/, expect.allDay),
      ];
    case "task":
      return [
        text("description", description, expect.description),
        number("priority", /^(priority|priorität)$/, expect.priority),
        number("progress", /^percent(complete)?$/, expect.percentComplete),
      ];
    case "mail":
      return [matching("sender", /^(from|von|absender)$/, /@/, [expect.from.address])];
    default:
      return [];
  }
}

/** It may be cut short, marked up, or followed by more. */
function text(name: string, label: RegExp, ...values: (string | undefined)[]): Rule {
  const letters = (value: string): string =>
    value
      .normalize("NFC")
      .replace(/<[^<>]*>|&#?\w+;|\\n|[^\p{L}\p{N}]/gu, "")
      .toLowerCase();
  const right = values.filter((value): value is string => letters(value ?? "") !== "");
  const isRight = (value: string): boolean | undefined => {
    const given = letters(value.replace(/^(…|\.{3})/, "").replace(/(…|\.{3}).*/, ""));
    // Servers have words of their own for no value, and "location" may be the item's URL.
    if (right.length === 0 || /^(https?:)?\//.test(value)) return undefined;
    return right.some(
      (one) => letters(one).includes(given) || given.includes(letters(one.trim().split("\n")[0] ?? "")),
    );
  };
  return { name, label, expected: right.join(" or "), isRight };
}

/** @param form Only a value of this form is judged. */
function matching(name: string, label: RegExp, form: RegExp, right: readonly string[]): Rule {
  const isRight = (value: string): boolean | undefined =>
    form.test(value) && right.length > 0
      ? right.some((one) => value.toLowerCase().includes(one.toLowerCase()))
      : undefined;
  return { name, label, expected: right.join(" or "), isRight };
}

function flag(name: string, label: RegExp, isSet: boolean): Rule {
  const isRight = (value: string): boolean | undefined =>
    YES.test(value) ? isSet : NO.test(value) ? !isSet : undefined;
  return { name, label, expected: String(isSet), isRight };
}

function number(name: string, label: RegExp, right: number | undefined): Rule {
  const isRight = (value: string): boolean | undefined =>
    right !== undefined && /^\d+ ?%?$/.test(value) ? parseInt(value) === right : undefined;
  return { name, label, expected: String(right), isRight };
}

function birthday({ birthday: day }: Contact, locale?: string): Rule {
  const isRight = (value: string): boolean | undefined => {
    if (day === undefined) return undefined;
    const locales = locale === undefined ? ["en-US", "en-GB", undefined] : [locale];
    const given = locales.flatMap((one) => stampsIn(value, { locale: one, nearMs: msOf(day) }));
    // A year may be printed with two digits.
    return given.length === 0 ? undefined : given.some((stamp) => stamp.day.slice(2) === day.slice(2));
  };
  return {
    name: "birthday",
    label: /^(birth(day|date)|bday|geburts(tag|datum))$/,
    expected: day ?? "",
    isRight,
  };
}

/** iCalendar and vCard put a backslash before a comma or a semicolon, and write a line break as \n. */
function forbidEscapes(reply: Reply, entry: string, { kind, expect }: Item): void {
  if (!["event", "task", "contact"].includes(kind) || !entry.includes("\\")) return;
  // In quoted text that is not JSON, such as Python prints, \n is a line break.
  const signs =
    reply.json.length === 0 && /["'][^\n]*\\n/.test(entry) ? /(.{1,12}?)([,;])/g : /(.{1,12}?)([,;\n])/g;
  for (const value of leavesOf(expect).filter((one) => !one.includes("\\") && !reply.holds(one))) {
    const left = [...value.matchAll(signs)]
      .map(([, before = "", sign]) => `${before}\\${sign === "\n" ? "n" : sign}`)
      .find((piece) => entry.includes(piece));
    if (left !== undefined)
      throw new Failure(`The reply has an escape left in: ${left}`, clip(value, 200), reply).because(
        "Text is shown with the escapes of iCalendar or vCard left in.",
      );
  }
}

/** Where numbers are shown with their types, each has its own, and a label of the user's is one. */
function forbidWrongTypes(reply: Reply, entry: string, { typedPhones = [], fullName, note }: Contact): void {
  const words = entry.replaceAll(note, "").replaceAll(fullName, "");
  const hasTypes = typedPhones.some(({ types }) => types.some((type) => TYPE_WORDS[type]?.test(words)));
  for (const { number: phone, types } of typedPhones.filter(({ number: one }) => entry.includes(one))) {
    const fail = (detail: string, cause: string): Failure =>
      new Failure(`The number ${phone} ${detail}.`, some(types), reply).because(cause);
    const label = types.find((type) => !USUAL_TYPES.test(type));
    const line = words.split("\n").find((one) => one.includes(phone)) ?? "";
    const isAlone =
      typedPhones.filter(({ number: one }) => line.includes(one)).length === 1 && !/@| \| /.test(line);
    const shown = isAlone ? Object.keys(TYPE_WORDS).filter((type) => TYPE_WORDS[type]?.test(line)) : [];
    if (label !== undefined && (hasTypes || shown.length > 0) && !words.toLowerCase().includes(label))
      throw fail(
        `lacks its label "${label}"`,
        "A phone number's custom label is lost, while other types are shown.",
      );
    if (label === undefined && shown.length > 0 && !shown.some((type) => types.includes(type)))
      throw fail(`is marked as ${some(shown)}`, "A phone number is shown with a wrong type.");
  }
}
