// The answer key of a user's event or task. Here their file is the seed.
import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import type { Mailbox } from "../../../seeds/content/mail.js";
import type { Day } from "../../../seeds/dates.js";
import { linesOf, partsOf, textOf, unescaped, valueOf, type Block, type Line } from "../dav/content-lines.js";
import { parameterOf } from "../dav/head.js";
import { expectDates } from "./occurrences.js";
import { ruleOf } from "./recurrence.js";
import { timesOf, zoneOf, type Clocks } from "./times.js";

const TASK_STATES = ["NEEDS-ACTION", "IN-PROCESS", "COMPLETED", "CANCELLED"] as const;
const PERIODS = new Map<string, "day" | "week" | "month" | "year">([
  ["DAILY", "day"],
  ["WEEKLY", "week"],
  ["MONTHLY", "month"],
  ["YEARLY", "year"],
]);

/** @param entries A series before the dates that it overrides. */
export function expectEntry(
  entries: readonly Block[],
  clocks: Clocks,
  referenceDate: Day,
): ExpectOf<"event" | "task"> {
  const [main] = entries as [Block];
  const text = (name: string): string | undefined => textOf(main, name);
  const categories = linesOf(main, "CATEGORIES").flatMap(({ value }) => partsOf(value, ",").map(unescaped));
  const common = { summary: text("SUMMARY") ?? "", description: text("DESCRIPTION") ?? "", categories };
  const status = text("STATUS")?.toUpperCase();
  const resolved = (name: string): string | undefined => timesOf(main, name, clocks)[0]?.value;

  if (main.name === "VTODO") {
    const number = (name: string): number | undefined =>
      /^\d+$/.test(text(name) ?? "") ? Number(text(name)) : undefined;
    const completed = resolved("COMPLETED");
    return {
      type: "task",
      ...common,
      status: TASK_STATES.find((one) => one === status) ?? (completed ? "COMPLETED" : "NEEDS-ACTION"),
      ...dueOf(main, clocks),
      completed: completed?.endsWith("Z") ? completed : undefined,
      percentComplete: number("PERCENT-COMPLETE"),
      priority: number("PRIORITY"),
    };
  }

  const start = resolved("DTSTART");
  if (start === undefined) throw new Error("it has no DTSTART.");
  const [zone = ""] = linesOf(main, "DTSTART").map(zoneOf);
  const isOwnZone = zone.startsWith("mcptest-");
  const allDay = start.length === 10;
  return {
    type: "event",
    ...common,
    location: text("LOCATION"),
    status: status === "TENTATIVE" || status === "CANCELLED" ? status : "CONFIRMED",
    allDay,
    floating: (!allDay && !start.endsWith("Z")) || undefined,
    timeZone: start.endsWith("Z") && !isOwnZone ? zone || "UTC" : undefined,
    tzid: isOwnZone ? zone : undefined,
    organizer: linesOf(main, "ORGANIZER").map(mailboxOf)[0],
    attendees: linesOf(main, "ATTENDEE").map(mailboxOf),
    ...expectDates(main, entries.slice(1), clocks, referenceDate),
  };
}

/** Apps disagree on when a task that repeats is due next, so it gets no `due`. */
function dueOf(task: Block, clocks: Clocks): Pick<ExpectOf<"task">, "due" | "recurring"> {
  const [[time], rule] = [timesOf(task, "DUE", clocks), valueOf(task, "RRULE")];
  // A floating time has no instant.
  const due = time?.value.endsWith("Z") ? time.value : time?.value.slice(0, 10);
  if (!rule) return { due };
  const { FREQ = "", INTERVAL = "1", ...others } = ruleOf(rule);
  const isPlain = INTERVAL === "1" && Object.keys(others).every((name) => name === "WKST");
  const every = isPlain ? PERIODS.get(FREQ) : undefined;
  return { recurring: every && due ? { every, firstDue: due } : undefined };
}

function mailboxOf({ head, value }: Line): Mailbox {
  return { name: parameterOf(head, "CN") ?? "", address: value.replace(/^mailto:/i, "") };
}
