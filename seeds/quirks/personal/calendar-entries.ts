import { CALENDAR, event, inCollection, quirk, task } from "../../builders.js";
import type { Day } from "../../dates.js";
import type { ContainerSeed, Seed } from "../../seed.js";
import { oddEvent, oddTask, spanLines, timeLine, type Clock } from "./odd-entry.js";

const [TASK_LIST, NAMESAKE] = ["quirks-family-tasks", "quirks-family-events"];
const family = { kind: "calendar", title: "Familie", description: "Zu Hause", color: "#b5562fff" } as const;

export const namesakeCollections: ContainerSeed[] = [
  { ...family, path: TASK_LIST, components: ["VTODO"] },
  { ...family, path: NAMESAKE, components: ["VEVENT"] },
];

const DIRECTIONS = [
  "Vom Südbahnhof fährt die Linie 16 bis zur Endhaltestelle; von dort sind es zwölf Minuten zu Fuß.",
  "Hinter der Brücke geht es links in den Feldweg, dann an den Gewächshäusern und am Löschteich vorbei.",
  "Wer mit dem Rad kommt, stellt es bitte außen an den Zaun, weil die Wege für Schubkarren frei bleiben müssen.",
  "Das große Tor ist ab acht Uhr geschlossen. Die kleine Tür daneben öffnet das Kennwort Faltenflussbarsch",
].join("\n");

/** A day of the month after this day's, so many years back. Every year has such a day, unlike 29 February. */
function nextMonth(day: Day, dayOfMonth: number, yearsBack = 0): Day {
  const date = new Date(day);
  date.setUTCFullYear(date.getUTCFullYear() - yearsBack, date.getUTCMonth() + 1, dayOfMonth);
  return date.toISOString().slice(0, 10);
}

export function calendarEntries({ day, at }: Clock): Seed[] {
  return [
    ...quirk(
      "all-day-exclusive-end",
      "https://github.com/danielegobbetti/ICSImport/issues/14",
      event("all-day-exclusive-end", {
        about: "One whole day, so DTEND is the day after",
        marker: "Eintagsrotauge",
        summary: "Pflanzentausch Eintagsrotauge",
        description: "Nur an diesem Tag.",
        start: day(6),
        end: day(7),
      }),
      event("all-day-five-days", {
        about: "Five whole days; the day of DTEND is free",
        marker: "Wochenwels",
        summary: "Ferienwerkstatt Wochenwels",
        description: "Fünf Tage für Kinder.",
        start: day(7),
        end: day(12),
      }),
    ),
    ...quirk(
      "no-dtend",
      "https://github.com/digitalfabrik/integreat-cms/issues/3958",
      oddEvent("no-dtend", {
        about: "A DURATION of 90 minutes in place of DTEND",
        marker: "Spannenseehecht",
        summary: "Führung Spannenseehecht",
        description: "Anderthalb Stunden.",
        start: at(5, "14:00"),
        end: at(5, "15:30"),
        written: [[timeLine("DTSTART", at(5, "14:00")), "DURATION:PT1H30M"]],
      }),
      oddEvent("no-dtend-all-day", {
        about: "A day with neither DTEND nor DURATION, which lasts that day",
        marker: "Tagesschnaepel",
        summary: "Ablesetag Tagesschnaepel",
        description: "Alle Wasseruhren.",
        start: day(9),
        end: day(10),
        written: [[timeLine("DTSTART", day(9))]],
      }),
      oddEvent("no-dtend-timed", {
        about: "A time with neither DTEND nor DURATION, which takes no time",
        marker: "Augenblickguppy",
        summary: "Meldeschluss Augenblickguppy",
        description: "Danach geht nichts mehr.",
        start: at(5, "12:00"),
        end: at(5, "12:00"),
        written: [[timeLine("DTSTART", at(5, "12:00"))]],
      }),
    ),
    ...quirk(
      "no-summary",
      "https://github.com/home-assistant/core/issues/84612",
      oddEvent("no-summary", {
        about: "An event with no SUMMARY",
        marker: "Ohnetitelrapfen",
        summary: "",
        description: "Schnell eingetragen: Ohnetitelrapfen",
        start: at(8, "10:00"),
        end: at(8, "10:30"),
        written: [spanLines(at(8, "10:00"), at(8, "10:30"))],
        expect: { absent: ["undefined"] },
      }),
      event("event-before-untitled", {
        about: "An ordinary event, earlier on the day of the untitled one",
        marker: "Fruehschichtfinte",
        summary: "Lieferung Fruehschichtfinte",
        description: "Zwei Säcke Erde.",
        start: at(8, "09:00"),
        end: at(8, "09:30"),
      }),
      event("event-after-untitled", {
        about: "An ordinary event, later on the day of the untitled one",
        marker: "Spaetschichtseezunge",
        summary: "Abholung Spaetschichtseezunge",
        description: "Der Häcksler geht zurück.",
        start: at(8, "11:00"),
        end: at(8, "11:30"),
      }),
    ),
    ...quirk(
      "folded-long-text",
      "https://github.com/josecoelho/obsidian-tasks-caldav/issues/7",
      event("folded-long-text", {
        about: "A description of 400 characters, folded over several lines, that ends in the marker",
        marker: "Faltenflussbarsch",
        summary: "Besuch im Schulgarten",
        description: DIRECTIONS,
        start: at(9, "15:00"),
        end: at(9, "17:00"),
      }),
    ),
    ...quirk("resource-name-differs-from-uid", "https://github.com/KlautNet/ts-caldav/issues/25", {
      ...event("resource-name-differs-from-uid", {
        about: "Stored under a name that has nothing to do with its UID",
        marker: "Decknamenzaehrte",
        summary: "Kassenprüfung Decknamenzaehrte",
        description: "Belege mitbringen.",
        start: at(10, "17:00"),
        end: at(10, "18:00"),
      }),
      path: `${CALENDAR}/7C1E52A4-90B3-4D6F-8A27-3F5D0E9B61C8.ics`,
    }),
    ...quirk(
      "task-without-status",
      "https://github.com/python-caldav/caldav/issues/14",
      oddTask("task-without-status", {
        about: "An open task with no STATUS",
        marker: "Offenstandsardelle",
        summary: "Schlauch flicken Offenstandsardelle",
        description: "Das Loch ist kurz vor der Düse.",
        due: day(4),
        written: [timeLine("DUE", day(4))],
      }),
    ),
    ...quirk(
      "recurring-task",
      "https://github.com/cbcoutinho/nextcloud-mcp-server/pull/1197",
      oddTask("recurring-task", {
        about: "A yearly task that was first due three years ago, and is due again next month",
        marker: "Jahresringquappe",
        summary: "Pacht zahlen Jahresringquappe",
        description: "Jedes Jahr bis zum Zwanzigsten.",
        due: nextMonth(day(0), 20),
        written: [
          timeLine("DTSTART", nextMonth(day(0), 10, 3)),
          timeLine("DUE", nextMonth(day(0), 20, 3)),
          "RRULE:FREQ=YEARLY",
          "STATUS:NEEDS-ACTION",
        ],
        expect: { recurring: { every: "year", firstDue: nextMonth(day(0), 20, 3) } },
      }),
    ),
    ...quirk<Seed>(
      "task-list-named-like-calendar",
      "https://github.com/home-assistant/core/issues/57090",
      inCollection(
        NAMESAKE,
        event("task-list-named-like-calendar", {
          about: "In a calendar for events only, which has the same display name as a task list",
          marker: "Zwillingszope",
          summary: "Kaffee bei Oma Zwillingszope",
          description: "Kuchen ist da.",
          start: at(6, "15:00"),
          end: at(6, "17:00"),
        }),
      ),
      inCollection(
        TASK_LIST,
        task("task-in-namesake-list", {
          about: "In a list for tasks only, which has the same display name as a calendar",
          marker: "Listenlippfisch",
          summary: "Blumen besorgen Listenlippfisch",
          description: "Keine Lilien.",
          due: day(5),
        }),
      ),
    ),
  ];
}
