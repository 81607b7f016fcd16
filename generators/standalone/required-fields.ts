// The fields that the builders of `mcptest/seeds` cannot do without.
import { FIXED_INSTANT } from "../../seeds/dates.js";

const LABEL = { about: "" };
const SOMEBODY = { name: "Ada Lovelace", address: "ada@example.org" };

export function mail(fields: object): never {
  const head = { from: SOMEBODY, to: [SOMEBODY], date: FIXED_INSTANT, subject: "Sample" };
  return { ...LABEL, flags: "", ...head, ...fields } as never;
}

export function event({ start = "2026-07-01T10:00", ...fields }: { start?: string }): never {
  return { ...LABEL, description: "", start, end: start, ...fields } as never;
}

export function task(fields: object): never {
  return { ...LABEL, description: "", ...fields } as never;
}

export function contact({ name = SOMEBODY.name, ...fields }: { name?: string }): never {
  const [givenName = "", ...others] = name.split(" ");
  return { ...LABEL, givenName, familyName: others.join(" "), emails: {}, note: "", ...fields } as never;
}
