import { z } from "zod";
import { edit, joinLines, linesIn, textLines, type Changes } from "../dav/lines.js";
import { Refusal } from "../refusal.js";

export type Component = "VEVENT" | "VTODO";

export const time = z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
  error: "must be a day, or a time with an offset such as 2026-03-01T09:00:00+01:00",
});

export interface Fields {
  readonly title?: string;
  readonly description?: string;
  readonly location?: string;
  readonly start?: string;
  readonly end?: string;
  readonly due?: string;
}

export function newItem(component: Component, uid: string, fields: Fields): string {
  return joinLines([
    ...["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//mcptest//example connectors//EN"],
    ...[`BEGIN:${component}`, `UID:${uid}`, ...linesIn(changesOf(fields)), `END:${component}`],
    "END:VCALENDAR",
  ]);
}

export function changedItem(component: Component, data: string, fields: Fields): string {
  return edit(data, component, (old) => {
    // New times are written in UTC, which would shift a series at each clock change and strand its exceptions.
    if ((fields.start ?? fields.due) && old.some(({ name }) => name === "RRULE" || name === "RDATE"))
      throw new Refusal("The times of a repeating item cannot be changed here.");
    const sequence = Number(old.find(({ name }) => name === "SEQUENCE")?.value) || 0;
    return { ...changesOf(fields), SEQUENCE: [`SEQUENCE:${sequence + 1}`] };
  });
}

/** As 20260301T080000Z. */
export function utcOf(instant: Date): string {
  return instant.toISOString().replace(/[-:]|\.\d+/g, "");
}

function changesOf({ title, description, location, start, end, due }: Fields): Changes {
  if ((start ?? end) && !(start && end && isDay(start) === isDay(end) && Date.parse(start) < Date.parse(end)))
    throw new Refusal(
      "`start` and `end` go together: both days or both times, with the end after the start.",
    );
  return {
    DTSTAMP: [`DTSTAMP:${utcOf(new Date())}`],
    SUMMARY: textLines("SUMMARY", title),
    DESCRIPTION: textLines("DESCRIPTION", description),
    LOCATION: textLines("LOCATION", location),
    DTSTART: timeLines("DTSTART", start),
    DTEND: timeLines("DTEND", end),
    DUE: timeLines("DUE", due),
    DURATION: (end ?? due) ? [] : undefined,
  };
}

function timeLines(name: string, value: string | undefined): string[] | undefined {
  if (value === undefined) return undefined;
  return [
    isDay(value) ? `${name};VALUE=DATE:${value.replaceAll("-", "")}` : `${name}:${utcOf(new Date(value))}`,
  ];
}

function isDay(value: string): boolean {
  return !value.includes("T");
}
