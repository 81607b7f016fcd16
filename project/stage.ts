import type { Manifest } from "../core/manifest/manifest.js";
import type { Task } from "../core/support/reporter.js";
import type { Connection } from "./config/types.js";
import type { WiredProject } from "./project.js";

/** What a test has asked for when its turn began. */
export interface TurnTerms {
  readonly readOnly: boolean;
  readonly only: readonly string[] | undefined;
  readonly items: readonly string[] | undefined;
}

/** One account at the moment of a call, for the code in `items/`. */
export interface Stage {
  readonly project: WiredProject;
  readonly connection: Connection;
  readonly manifest: Manifest;
  readonly task: Task;
  /** Undefined outside a test. */
  readonly turn: TurnTerms | undefined;
  /** What was opened for the project holds for as long as this stays the same. */
  readonly generation: number;
}

/** A "request" may write as a client does. */
export type Access = "read" | "request" | "arrange";
