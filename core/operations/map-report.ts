import type { Report } from "../engine/report.js";
import type { RunOptions } from "../engine/run.js";

export interface MapOptions extends RunOptions {
  /** A server to start. Either this or `url`. */
  readonly command?: readonly string[];
  /** Each as `KEY=VALUE`. */
  readonly env?: readonly string[];
  readonly url?: string;
  /** Each as `Name: value`. */
  readonly headers?: readonly string[];
  readonly name?: string;
  /** Add the connector to the config. */
  readonly write?: boolean;
}

export interface MapReport extends Report {
  readonly name: string;
  /** As under `connectors` in the config. */
  readonly connector: Readonly<Record<string, unknown>>;
  /** The tools that no operation uses. */
  readonly unmapped: readonly string[];
  /** The operations that were drafted from the schema alone. */
  readonly untried: readonly string[];
  /** The draft with its comments, as a config. */
  readonly yaml: string;
}
