import { event, quirk } from "../../builders.js";
import { addDays, resolve, type WallTime } from "../../dates.js";
import type { Seed } from "../../seed.js";
import { asFile } from "./as-file.js";
import { BERLIN, inBerlin, oddEvent, spanLines, stamp, timeLine, type Clock } from "./odd-entry.js";

/** How many weekly dates it takes to have two after the next clock change. */
function weeksAcrossClockChange(start: WallTime, zone: Parameters<typeof resolve>[1]): number {
  const hourInUtc = (week: number): string => resolve(addDays(start, week * 7), zone).slice(11);
  let week = 1;
  while (hourInUtc(week) === hourInUtc(0)) week++;
  return week + 2;
}

export function calendarSeries({ day, at }: Clock): Seed[] {
  const weekly = (count: number) => ({ every: "week", count }) as const;
  const inUtc = (time: WallTime): string => stamp(resolve(time, BERLIN));
  // Every year has to have the day.
  const birthday = day(5).replace("-02-29", "-03-01");
  const firstBirthday = `1604${birthday.slice(4)}`;
  return [
    ...quirk(
      "series-began-before-window",
      "https://github.com/PhilflowIO/dav-mcp/issues/45",
      oddEvent("series-began-before-window", {
        about: "A weekly series with no end that began 60 weeks before the reference date",
        marker: "Dauerdoebel",
        summary: "Lauftreff Dauerdoebel",
        description: "Eine Runde um den Weiher.",
        start: at(1, "07:00"),
        end: at(1, "07:45"),
        repeat: { every: "week" },
        written: [[...spanLines(at(1 - 420, "07:00"), at(1 - 420, "07:45")), "RRULE:FREQ=WEEKLY"]],
        expect: { seriesStart: resolve(at(1 - 420, "07:00"), BERLIN) },
      }),
    ),
    ...quirk(
      "series-from-1604",
      "https://github.com/nextcloud/server/issues/3084",
      oddEvent("series-from-1604", {
        about: "A birthday with no known year, exported as a yearly series that begins in 1604",
        marker: "Urahnenueckelei",
        summary: "Geburtstag Urahnenueckelei",
        description: "Das Jahr weiß niemand.",
        start: birthday,
        end: addDays(birthday, 1),
        repeat: { every: "year" },
        written: [[...spanLines(firstBirthday, addDays(firstBirthday, 1)), "RRULE:FREQ=YEARLY"]],
        expect: { seriesStart: firstBirthday },
      }),
    ),
    ...quirk(
      "series-crosses-dst",
      "https://github.com/dominik1001/caldav-mcp/pull/94",
      event("series-crosses-dst", {
        about: "Weekly at 17:00 in Berlin, until after the next clock change",
        marker: "Sommerzeitsalm",
        summary: "Sprechstunde Sommerzeitsalm",
        description: "Immer um fünf, im Winter wie im Sommer.",
        start: at(2, "17:00"),
        end: at(2, "18:00"),
        repeat: weekly(weeksAcrossClockChange(at(2, "17:00"), BERLIN)),
      }),
      event("series-crosses-american-dst", {
        about: "Weekly at 09:00 in New York, whose clocks change on other days than Europe's",
        marker: "Atlantikalse",
        summary: "Call Atlantikalse",
        description: "Nine o'clock for Priya, whatever that is in Cologne.",
        zone: "America/New_York",
        start: at(2, "09:00"),
        end: at(2, "09:30"),
        repeat: weekly(weeksAcrossClockChange(at(2, "09:00"), "America/New_York")),
      }),
    ),
    ...quirk(
      "overridden-occurrence",
      "https://github.com/peterbraden/ical.js/issues/63",
      oddEvent("overridden-occurrence", {
        about: "Three weekly dates; a second VEVENT gives the middle one another time and place",
        marker: "Ausweichanchovis",
        summary: "Imkerkurs Ausweichanchovis",
        description: "Schleier mitbringen.",
        location: "Gartenhaus",
        start: at(3, "15:00"),
        end: at(3, "16:00"),
        written: [
          [...spanLines(at(3, "15:00"), at(3, "16:00")), "RRULE:FREQ=WEEKLY;COUNT=3", "LOCATION:Gartenhaus"],
          [
            timeLine("RECURRENCE-ID", at(10, "15:00")),
            ...spanLines(at(10, "19:00"), at(10, "20:00")),
            "LOCATION:Stadtbücherei",
          ],
        ],
        expect: {
          occurrences: [
            inBerlin(at(3, "15:00"), at(3, "16:00")),
            { ...inBerlin(at(10, "19:00"), at(10, "20:00")), location: "Stadtbücherei" },
            inBerlin(at(17, "15:00"), at(17, "16:00")),
          ],
        },
      }),
      oddEvent("override-before-series", {
        about: "The VEVENT that moves a date by a day stands before that of its series",
        marker: "Vordraenglerdorsch",
        summary: "Schnittkurs Vordraenglerdorsch",
        description: "Scheren sind vorhanden.",
        start: at(3, "10:00"),
        end: at(3, "11:00"),
        repeat: {
          ...weekly(3),
          move: [{ from: at(10, "10:00"), start: at(11, "10:00"), end: at(11, "11:00") }],
        },
        written: [
          [timeLine("RECURRENCE-ID", at(10, "10:00")), ...spanLines(at(11, "10:00"), at(11, "11:00"))],
          [...spanLines(at(3, "10:00"), at(3, "11:00")), "RRULE:FREQ=WEEKLY;COUNT=3"],
        ],
      }),
    ),
    ...quirk(
      "cancelled-occurrence",
      "https://github.com/pimutils/khal/issues/523",
      oddEvent("cancelled-occurrence", {
        about:
          "Three weekly dates in Berlin; an override whose RECURRENCE-ID is in UTC cancels the middle one",
        marker: "Absageaalmutter",
        summary: "Yoga Absageaalmutter",
        description: "Auf der Wiese.",
        start: at(4, "08:00"),
        end: at(4, "09:00"),
        repeat: { ...weekly(3), skip: [at(11, "08:00")] },
        written: [
          [...spanLines(at(4, "08:00"), at(4, "09:00")), "RRULE:FREQ=WEEKLY;COUNT=3"],
          [
            `RECURRENCE-ID:${inUtc(at(11, "08:00"))}`,
            ...spanLines(at(11, "08:00"), at(11, "09:00")),
            "STATUS:CANCELLED",
          ],
        ],
        expect: { cancelled: [inBerlin(at(11, "08:00"), at(11, "09:00"))] },
      }),
      oddEvent("excluded-dates-in-utc", {
        about: "Four weekly dates in Berlin; one EXDATE line in UTC takes out the middle two",
        marker: "Lueckenlodde",
        summary: "Werkstatt Lueckenlodde",
        description: "Wir reparieren Geräte.",
        start: at(4, "13:00"),
        end: at(4, "14:00"),
        repeat: { ...weekly(4), skip: [at(11, "13:00"), at(18, "13:00")] },
        written: [
          [
            ...spanLines(at(4, "13:00"), at(4, "14:00")),
            "RRULE:FREQ=WEEKLY;COUNT=4",
            `EXDATE:${inUtc(at(11, "13:00"))},${inUtc(at(18, "13:00"))}`,
          ],
        ],
        expect: { cancelled: [11, 18].map((offset) => inBerlin(at(offset, "13:00"), at(offset, "14:00"))) },
      }),
    ),
    ...quirk(
      "override-without-series",
      "https://github.com/pimutils/khal/issues/447",
      asFile(
        "Radicale 3.1.8 refuses an override that has no series (400).",
        oddEvent("override-without-series", {
          about: "An invitation to one date of somebody's series: a RECURRENCE-ID and no master",
          marker: "Waisenwolfsbarsch",
          summary: "Gast im Beirat Waisenwolfsbarsch",
          description: "Nur dieses eine Mal.",
          start: at(8, "16:00"),
          end: at(8, "17:00"),
          written: [
            [timeLine("RECURRENCE-ID", at(8, "14:00")), ...spanLines(at(8, "16:00"), at(8, "17:00"))],
          ],
        }),
      ),
    ),
    ...quirk(
      "until-type-mismatch",
      "https://github.com/jelmer/xandikos/issues/571",
      oddEvent("until-type-mismatch", {
        about: "A series in a zone whose UNTIL has no Z; it names the start of the third date",
        marker: "Schlusslichtschmerle",
        summary: "Kompostkurs Schlusslichtschmerle",
        description: "Drei Abende.",
        start: at(0, "19:00"),
        end: at(0, "20:00"),
        repeat: weekly(3),
        written: [
          [...spanLines(at(0, "19:00"), at(0, "20:00")), `RRULE:FREQ=WEEKLY;UNTIL=${stamp(at(14, "19:00"))}`],
        ],
      }),
      oddEvent("until-bare-date", {
        about: "A timed series whose UNTIL is only a day: the one after the third date",
        marker: "Stichtagstichling",
        summary: "Saatkurs Stichtagstichling",
        description: "Drei Vormittage.",
        start: at(0, "11:00"),
        end: at(0, "12:00"),
        repeat: weekly(3),
        // Libraries disagree on whether the day itself counts, so no date falls on it.
        written: [
          [...spanLines(at(0, "11:00"), at(0, "12:00")), `RRULE:FREQ=WEEKLY;UNTIL=${stamp(day(15))}`],
        ],
      }),
      oddEvent("until-instant-on-all-day", {
        about: "An all-day series whose UNTIL is an instant",
        marker: "Tonnentarpun",
        summary: "Biotonne Tonnentarpun",
        description: "Dreimal außer der Reihe.",
        start: day(1),
        end: day(2),
        repeat: weekly(3),
        written: [[...spanLines(day(1), day(2)), `RRULE:FREQ=WEEKLY;UNTIL=${stamp(day(15))}T120000Z`]],
      }),
    ),
    ...quirk(
      "two-rules",
      "https://github.com/ical-org/ical.net/issues/559",
      oddEvent("two-rules", {
        about: "A recurring event with two RRULEs, whose dates are joined",
        marker: "Zwillingszander",
        summary: "Chorprobe Zwillingszander",
        description: "Zweimal in der Woche.",
        start: at(0, "20:15"),
        end: at(0, "21:00"),
        written: [
          [
            ...spanLines(at(0, "20:15"), at(0, "21:00")),
            "RRULE:FREQ=WEEKLY;COUNT=2",
            "RRULE:FREQ=DAILY;INTERVAL=3;COUNT=2",
          ],
        ],
        expect: {
          occurrences: [0, 3, 7].map((offset) => inBerlin(at(offset, "20:15"), at(offset, "21:00"))),
        },
      }),
    ),
  ];
}
