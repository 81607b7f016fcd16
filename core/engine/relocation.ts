// The state folder travels with a project that is copied or moved, and so do the paths that it records.
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { MARK_FILE } from "./mark.js";
import { isWithin, resolveLinks } from "../support/paths.js";

/** A path, as the state folder at `state` has recorded it. */
export interface RecordedPath {
  readonly location: string;
  readonly state: string;
}

/**
 * Undefined for a URL or a sandbox, which are the same from anywhere.
 * @param state Where the state folder that holds the record is today.
 */
export function recordedPathOf(record: Record<string, unknown>, state: string): RecordedPath | undefined {
  const { location, state: noted } = record;
  if (typeof location !== "string" || !isAbsolute(location)) return undefined;
  return { location, state: typeof noted === "string" ? noted : (stateAbove(location, state) ?? state) };
}

/** The path that lies to today's state folder as the recorded one did. It proves nothing: only a mark does. */
export function counterpartOf(recorded: RecordedPath, state: string): string {
  return resolve(state, relative(recorded.state, recorded.location));
}

/** What the project has to answer for today. Undefined where that is the business of the project it was copied from. */
export async function ownPathOf(recorded: RecordedPath, state: string): Promise<string | undefined> {
  if (recorded.state === state) return recorded.location;
  const counterpart = counterpartOf(recorded, state);
  if (isWithin(dirname(recorded.state), recorded.location) && existsSync(counterpart)) return counterpart;
  const isCopy =
    isMarked(recorded.state) && (await resolveLinks(recorded.state)) !== (await resolveLinks(state));
  return isCopy ? undefined : recorded.location;
}

/** Version 0.1.0 did not note its state folder. For a path within the project, that lay in a folder above. */
function stateAbove(location: string, state: string): string | undefined {
  for (let folder = dirname(location); folder !== dirname(folder); folder = dirname(folder)) {
    const candidate = join(folder, basename(state));
    if (isMarked(candidate)) return candidate;
    if (!existsSync(folder) && existsSync(counterpartOf({ location, state: candidate }, state)))
      return candidate;
  }
  return undefined;
}

const isMarked = (folder: string): boolean => existsSync(join(folder, MARK_FILE));
