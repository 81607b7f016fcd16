import { quirk, type Label } from "../../builders.js";
import { addDays, formatInstant, type WallTime } from "../../dates.js";
import type { Seed, SeedOf } from "../../seed.js";
import { asFile } from "./as-file.js";
import { oddEvent, spanLines, stamp, type Clock } from "./odd-entry.js";

const HOUR_MS = 3_600_000;

/** Central Europe as Outlook defines it: today's rule, from the year 1601 on. */
function outlookDefinition(tzid: string): string[] {
  const observance = (name: string, hour: string, from: string, to: string, month: number): string[] => [
    `BEGIN:${name}`,
    `DTSTART:16010101T${hour}0000`,
    `TZOFFSETFROM:${from}`,
    `TZOFFSETTO:${to}`,
    `RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=${month}`,
    `END:${name}`,
  ];
  return [
    "BEGIN:VTIMEZONE",
    `TZID:${tzid}`,
    ...observance("STANDARD", "03", "+0200", "+0100", 10),
    ...observance("DAYLIGHT", "02", "+0100", "+0200", 3),
    "END:VTIMEZONE",
  ];
}

const LISTED_ZONE = "mcptest/Listed";

/** Three hours from UTC, and four in each summer. The last summer begins at the given time. */
function listedDefinition(summer: WallTime): string[] {
  const observance = (name: string, from: string, to: string, daysBack: number[]): string[] => {
    const [first = "", ...others] = daysBack.map((days) => stamp(addDays(summer, -days)));
    const offsets = [`TZOFFSETFROM:${from}`, `TZOFFSETTO:${to}`];
    return [`BEGIN:${name}`, `DTSTART:${first}`, `RDATE:${others.join()}`, ...offsets, `END:${name}`];
  };
  return [
    "BEGIN:VTIMEZONE",
    `TZID:${LISTED_ZONE}`,
    ...observance("STANDARD", "+0400", "+0300", [910, 546, 182]),
    ...observance("DAYLIGHT", "+0300", "+0400", [728, 364, 0]),
    "END:VTIMEZONE",
  ];
}

function atOffset(time: WallTime, hours: number): string {
  return formatInstant(Date.parse(`${time}Z`) - hours * HOUR_MS);
}

/** For a time in the daytime. Berlin's own history would give another answer before 1996. */
function byOutlookDefinition(time: WallTime): string {
  // A month's last Sunday has come once the latest Sunday is its 25th or later.
  const latestSunday = addDays(time, -new Date(`${time}Z`).getUTCDay()).slice(5, 10);
  const isSummer = latestSunday >= "03-25" && latestSunday < "10-25";
  return atOffset(time, isSummer ? 2 : 1);
}

/** Four dates a quarter apart, so that winter and summer both have one. */
function quarterly(
  id: string,
  fields: Label & { tzid: string; start: WallTime; end: WallTime },
): SeedOf<"event"> {
  const { tzid, ...entry } = fields;
  const { start, end, marker = "" } = entry;
  const parameter = tzid.includes(":") ? `"${tzid}"` : tzid;
  const occurrences = [0, 13, 26, 39].map((weeks) => ({
    start: byOutlookDefinition(addDays(start, weeks * 7)),
    end: byOutlookDefinition(addDays(end, weeks * 7)),
  }));
  return oddEvent(id, {
    ...entry,
    summary: `Quartalsrunde ${marker}`,
    description: "Einladung aus einem anderen Kalenderprogramm.",
    definition: outlookDefinition(tzid),
    written: [[...spanLines(start, end, parameter), "RRULE:FREQ=WEEKLY;INTERVAL=13;COUNT=4"]],
    expect: { tzid, occurrences },
  });
}

export function calendarZones({ at }: Clock): Seed[] {
  return [
    ...quirk<Seed>(
      "windows-zone-name",
      "https://github.com/JM-Lemmi/ical-relay/issues/72",
      asFile(
        "With vobject 0.9.6, Radicale would apply this definition to other users' events in a zone of that name.",
        quarterly("windows-zone-name", {
          about: "Outlook's name and definition of the zone, with dates in winter and in summer",
          marker: "Fensterfelchen",
          tzid: "W. Europe Standard Time",
          start: at(2, "10:00"),
          end: at(2, "11:00"),
        }),
      ),
      // These names are ours alone, so their definitions can reach no other user's events.
      quarterly("windows-style-zone-name", {
        about: "Outlook's definition under a name that no table has, so only the VTIMEZONE tells the time",
        marker: "Eigenzeitesox",
        tzid: "W. Europe Standard Time (mcptest)",
        start: at(2, "11:00"),
        end: at(2, "12:00"),
      }),
      quarterly("quoted-zone-name", {
        about: "A zone named as Exchange displays it, in quotes because of its colon",
        marker: "Doppelpunktdrueckerfisch",
        tzid: "(UTC+01:00) mcptest",
        start: at(2, "12:00"),
        end: at(2, "13:00"),
      }),
      quarterly("prefixed-zone-name", {
        about: "An IANA name behind a vendor's prefix, as older calendar programs write it",
        marker: "Vorsilbenvimba",
        tzid: "/mcptest.example/2026_1/Europe/Berlin",
        start: at(2, "13:00"),
        end: at(2, "14:00"),
      }),
    ),
    ...quirk(
      "zone-changes-in-a-list",
      "https://github.com/eoleedi/TimeTree-Exporter/issues/157",
      asFile(
        "With vobject 0.9.6, Radicale cuts the list of dates at its comma.",
        oddEvent("zone-changes-in-a-list", {
          about: "A zone whose changes are comma lists in RDATE; the last date of a list decides the time",
          marker: "Listenlachs",
          summary: "Schwimmkurs Listenlachs",
          description: "In der Sommerzeit.",
          start: at(10, "10:00"),
          end: at(10, "11:00"),
          definition: listedDefinition(at(0, "02:00")),
          written: [spanLines(at(10, "10:00"), at(10, "11:00"), LISTED_ZONE)],
          expect: {
            timeZone: undefined,
            tzid: LISTED_ZONE,
            occurrences: [{ start: atOffset(at(10, "10:00"), 4), end: atOffset(at(10, "11:00"), 4) }],
          },
        }),
      ),
    ),
    ...quirk(
      "tzid-without-vtimezone",
      "https://github.com/Foundry376/Mailspring/pull/2877",
      asFile(
        "Radicale adds the missing VTIMEZONE, unless its vobject does not know the zone.",
        oddEvent("tzid-without-vtimezone", {
          about: "08:00 in Asia/Tokyo, which the file does not define; in UTC that is the day before",
          marker: "Fernostfugu",
          summary: "Gespräch mit dem Garten Fernostfugu",
          description: "Die Zeit gilt für Tokio.",
          start: at(9, "08:00"),
          end: at(9, "08:30"),
          written: [spanLines(at(9, "08:00"), at(9, "08:30"), "Asia/Tokyo")],
          expect: {
            timeZone: "Asia/Tokyo",
            occurrences: [{ start: atOffset(at(9, "08:00"), 9), end: atOffset(at(9, "08:30"), 9) }],
          },
        }),
      ),
    ),
    ...quirk(
      "floating-time",
      "https://github.com/jazzband/icalevents/issues/19",
      oddEvent("floating-time", {
        about: "Times with neither Z nor TZID: half past twelve wherever the reader is",
        marker: "Schwebeschwertfisch",
        summary: "Mittagspause Schwebeschwertfisch",
        description: "Nach der Uhr am Ort.",
        start: at(1, "12:30"),
        end: at(1, "13:15"),
        written: [[`DTSTART:${stamp(at(1, "12:30"))}`, `DTEND:${stamp(at(1, "13:15"))}`]],
        expect: {
          floating: true,
          timeZone: undefined,
          occurrences: [{ start: at(1, "12:30:00"), end: at(1, "13:15:00") }],
        },
      }),
    ),
  ];
}
