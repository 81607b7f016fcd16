import { McptestError } from "../../core/support/errors.js";
import { isRecord } from "../../core/support/json.js";
import type { Section } from "./settings.js";
import { ALL_SECTIONS } from "./shapes.js";

/** The key of our mark. It lists what we wrote, so that this is known after our state is lost. */
export const MARK = "mcptest_managed";
/** Stands in the mark for the file itself, where we made it. */
export const WHOLE_FILE = "(file)";

export interface Mark {
  /** The sections in which each test user's entry is ours. */
  readonly users: Record<string, Section[]>;
  /** What else was not there before us, as paths with "/" between the keys. */
  readonly added: string[];
  /** By user, the shapes of adopted entries that nothing else in the file shows. */
  shapes?: Record<string, Partial<Record<Section, unknown>>>;
}

/** The mark says what we may delete, so one that we cannot read in full is not used at all. */
export function checkMark(value: unknown, file: string): Mark {
  const { users, added, shapes = {} } = isRecord(value) ? value : {};
  const isSection = (name: unknown): boolean => ALL_SECTIONS.includes(name as Section);
  const listsSections = (list: unknown): boolean => Array.isArray(list) && list.every(isSection);
  const usersFit = isRecord(users) && Object.values(users).every(listsSections);
  const shapesFit = isRecord(shapes) && Object.values(shapes).every(isRecord);
  if (usersFit && shapesFit && Array.isArray(added) && added.every((path) => typeof path === "string"))
    return value as Mark;
  throw new McptestError(
    "refused",
    `In ${file}, "${MARK}" is damaged or was not written by this version of mcptest.`,
    "Remove that key, and take the entries over again with `mcptest recreate --adopt NAME`.",
  );
}
