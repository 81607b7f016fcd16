import { McptestError } from "../support/errors.js";

const isoDay = (date: Date): string => date.toISOString().slice(0, 10);

export function firstMondayOfMonth(now: Date): string {
  const first = new Date(Date.UTC(now.getFullYear(), now.getMonth(), 1));
  first.setUTCDate(1 + ((8 - first.getUTCDay()) % 7));
  return isoDay(first);
}

export function assertDate(date: string): void {
  const parsed = new Date(date);
  if (
    /^(19[7-9]|2\d\d)\d-\d\d-\d\d$/.test(date) &&
    !Number.isNaN(parsed.getTime()) &&
    isoDay(parsed) === date
  )
    return;
  throw new McptestError(
    "usage",
    `"${date}" is not a date between 1970 and 2999.`,
    "Write it as YYYY-MM-DD.",
  );
}

export function isFirstMonday(date: string): boolean {
  const day = new Date(date);
  return day.getUTCDay() === 1 && day.getUTCDate() <= 7;
}
