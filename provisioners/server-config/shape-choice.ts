// Which shape the test user's value gets in a shared file, where the config gives none.
import { isDeepStrictEqual } from "node:util";
import { McptestError } from "../../core/support/errors.js";
import { isRecord } from "../../core/support/json.js";
import { readShape, type Example } from "./shape-reading.js";
import { SECTIONS, type Section } from "./settings.js";

export interface Evidence {
  readonly section: Section;
  /** The test user's present entry. */
  readonly entry: Example | undefined;
  /** Whether that entry is somebody else's work, which is being adopted. */
  readonly isForeign: boolean;
  readonly neighbours: readonly Example[];
  /** What the mark has kept of this user's adopted entry, and of other test users'. */
  readonly adopted: unknown;
  readonly adoptedByOthers: readonly unknown[];
  /** Whether an entry of the default shape stays, whatever the neighbours have. */
  readonly keepsDefault: boolean;
}

export type Choice =
  | { readonly shape: unknown; /** Whether only the entry itself tells it. */ readonly isUnique?: boolean }
  | { readonly guess: unknown };

/** @param isRightAs Whether the present entry is what a shape gives. */
export function chooseShape(evidence: Evidence, isRightAs: (shape: unknown) => boolean): Choice {
  const { section, entry, isForeign, neighbours, adopted, adoptedByOthers, keepsDefault } = evidence;
  const usual = SECTIONS[section].shape;
  const own = entry && readShape(entry);
  const readings = neighbours.map(readShape);
  const ofNeighbours = readings.filter(({ isCertain }) => isCertain).map(({ shape }) => shape);
  const isAlone = neighbours.length === 0 && adoptedByOthers.length === 0;
  const ranked = [
    adopted,
    ofNeighbours.find((shape) => isDeepStrictEqual(shape, usual)),
    ...ofNeighbours,
    ...adoptedByOthers,
    isAlone && !isForeign ? usual : undefined,
  ].filter((shape) => shape !== undefined);

  if (isForeign && own?.isCertain)
    return { shape: own.shape, isUnique: !isDeepStrictEqual(own.shape, ranked[0] ?? (isAlone && usual)) };
  // An entry that is right in a shape which the servers can be expected to read is not rewritten.
  const tolerated = [
    ...(keepsDefault || neighbours.some(({ value }) => hasFormOf(usual, value)) ? [usual] : []),
    ...(isAlone && own?.isCertain && adopted === undefined ? [own.shape] : []),
  ];
  const isOursAndUsual = !isForeign && hasFormOf(usual, entry?.value) && tolerated.includes(usual);
  const shape =
    [...ranked, ...tolerated].find(isRightAs) ?? ranked[0] ?? (isOursAndUsual ? usual : undefined);
  return shape === undefined ? { guess: ((isForeign ? own : undefined) ?? readings[0])?.shape } : { shape };
}

function hasFormOf(shape: unknown, value: unknown): boolean {
  if (isRecord(shape)) return isRecord(value) && Object.keys(shape).every((key) => key in value);
  return Array.isArray(shape) ? Array.isArray(value) : typeof value === "string";
}

/** It quotes keys and no value, which may be a real password. */
export function unknownShapes(file: string, guesses: ReadonlyMap<Section, unknown>): McptestError {
  return new McptestError(
    "refused",
    `In ${file}, the entries under ${[...guesses.keys()].join(", ")} do not show what the test user's must hold.`,
    [
      'Paste this into the config. It is a guess: check it, and fill in or remove each "".',
      "serverConfig:",
      "  shapes:",
      ...[...guesses].map(
        ([section, guess]) => `    ${section}: ${JSON.stringify(guess, null, 1).replace(/\n */g, " ")}`,
      ),
    ].join("\n"),
  );
}
