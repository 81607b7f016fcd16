import { z } from "zod";
import { isReal, isTzName } from "../dates.js";
import { write } from "./check.js";
import { suchThat, type Text } from "./text.js";

function time(pattern: RegExp, form: string): Text {
  const fits = (value: string): boolean => pattern.test(value) && isReal(value.slice(0, 19));
  return suchThat(z.string({ error: write(form) }), fits, form);
}

const WITH_OFFSET = ", with or without an offset, or a Date";

export const day = time(/^\d{4}-\d\d-\d\d$/, "YYYY-MM-DD");
export const wallTime = time(/^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?$/, `YYYY-MM-DDTHH:MM${WITH_OFFSET}`);
export const dayOrWallTime = time(
  /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d)?)?$/,
  `YYYY-MM-DD or YYYY-MM-DDTHH:MM${WITH_OFFSET}`,
);
export const cameraTime = time(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/, "YYYY-MM-DDTHH:MM:SS");

const IN_UTC = "a time in UTC, such as 2026-03-01T09:00:00Z";

export const instant = time(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/, IN_UTC);
/** A mail's header has no fractions. */
export const wholeSecond = instant.overwrite((value) => value.replace(/\.0*[1-9]\d*/, ""));

export const zone = suchThat(z.string(), isTzName, "a name of the tz database, such as Europe/London");
