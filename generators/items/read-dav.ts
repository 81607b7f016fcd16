// What a calendar entry or a card says, by the readers of `include`, and in more detail than their answer key.
import ICAL from "ical.js";
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { ANSWERS } from "../../core/manifest/expect/personal.js";
import { expectEntry } from "../include/calendar/expect.js";
import { safeSeriesOf, writtenIn } from "../include/calendar/index.js";
import { withStandardRules } from "../include/calendar/recurrence.js";
import { zoneOf } from "../include/calendar/times.js";
import { expectCard } from "../include/contacts/expect.js";
import { modernised } from "../include/contacts/version-2.js";
import {
  linesOf,
  partsOf,
  textOf,
  unescaped,
  valueOf,
  type Block,
  type Line,
} from "../include/dav/content-lines.js";
import { parameterOf } from "../include/dav/head.js";
import { parseBlocks } from "../include/dav/parse.js";
import { Flaw } from "../include/source.js";
import type { Reading } from "./entry.js";

/** The warnings are about what seeding would mend. */
const UNHEARD = { warn: (): void => undefined };

export function readEntry(bytes: Buffer, referenceDate: string): Reading {
  const written = parseBlocks(bytes, "VCALENDAR").flatMap((calendar) => writtenIn(calendar, UNHEARD));
  if (written.length === 0) throw new Flaw("holds no event or task.");
  const { series, clocks } = safeSeriesOf(written, UNHEARD);
  const entries = series.map((entry) => withStandardRules(entry, clocks));
  const [main] = entries as [Block];
  const [expect, uid] = [expectEntry(entries, clocks, referenceDate), textOf(main, "UID")];
  if (expect.type === "task") return { expect, uid };
  const answers = linesOf(main, "ATTENDEE").map(({ head }) => parameterOf(head, "PARTSTAT")?.toUpperCase());
  const start = written.find(({ entry }) => entry.lineNumber === main.lineNumber)?.entry;
  const tzid = start && linesOf(start, "DTSTART").map(zoneOf)[0];
  return {
    uid,
    expect: {
      ...expect,
      // The readers give a zone its tz name, or else a name of their own.
      tzid: tzid && tzid !== expect.timeZone && !expect.allDay ? tzid : undefined,
      attendees: expect.attendees.map((attendee, index) => ({
        ...attendee,
        status: ANSWERS.find((answer) => answer === answers[index]) ?? "NEEDS-ACTION",
      })),
      // The first to ring, in whatever order they are written.
      alarmMinutesBefore: main.blocks.flatMap(minutesBefore).sort((a, b) => b - a)[0],
    },
  };
}

function minutesBefore(alarm: Block): number[] {
  const [trigger] = alarm.name === "VALARM" ? linesOf(alarm, "TRIGGER") : [];
  if (!trigger || !/^[+-]?P/.test(trigger.value) || parameterOf(trigger.head, "RELATED") === "END") return [];
  const minutes = 0 - ICAL.Duration.fromString(trigger.value).toSeconds() / 60;
  return Number.isInteger(minutes) && minutes >= 0 ? [minutes] : [];
}

export async function readCard(bytes: Buffer): Promise<Reading> {
  const [written] = parseBlocks(bytes, "VCARD");
  if (!written) throw new Flaw("holds no contact.");
  const card = modernised(written);
  const partsIn = ({ value }: Line): string[] => partsOf(value, ";").map(unescaped);
  const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  const typedAddresses = linesOf(card, "ADR").map((one) => {
    const [, , street = "", city = "", , postalCode = "", country = ""] = partsIn(one);
    return { street, postalCode, city, country, types: typesOf(one, card) };
  });
  const typedPhones = linesOf(card, "TEL").map((one) => ({
    number: unescaped(one.value).replace(/^tel:/, ""),
    types: typesOf(one, card),
  }));
  const expect = {
    ...expectCard(card, UNHEARD),
    typedPhones: unlessEmpty(typedPhones),
    typedAddresses: unlessEmpty(typedAddresses),
    organizationUnits: unlessEmpty(linesOf(card, "ORG").map(partsIn)[0]?.slice(1).filter(Boolean) ?? []),
    photo: await sizeOf(valueOf(card, "PHOTO")),
  };
  return { expect, uid: textOf(card, "UID") };
}

/** In alphabetical order, since servers sort them as they like. Apple's label stands for them. */
function typesOf({ head }: Line, card: Block): string[] {
  const groupOf = (text: string): string | undefined => /^([\w-]+)\./.exec(text)?.[1]?.toLowerCase();
  const label =
    groupOf(head) && linesOf(card, "X-ABLABEL").find((one) => groupOf(one.head) === groupOf(head));
  const written = [...head.matchAll(/;TYPE=("[^"]*"|[^;]*)/gi)].flatMap(([, list = ""]) =>
    list.replaceAll('"', "").split(","),
  );
  const types = label ? [unescaped(label.value).replace(/^_\$!<(.*)>!\$_$/, "$1")] : written;
  return [...new Set(types.map((type) => type.toLowerCase()))].sort();
}

async function sizeOf(photo: string | undefined): Promise<ExpectOf<"contact">["photo"]> {
  if (!photo || /^https?:/i.test(photo)) return undefined;
  const { default: sharp } = await import("sharp");
  try {
    const { width, height } = await sharp(
      Buffer.from(photo.replace(/^data:[^,]*,/, ""), "base64"),
    ).metadata();
    return { width, height };
  } catch {
    // A photo that a client has broken shows as a lost one.
    return undefined;
  }
}
