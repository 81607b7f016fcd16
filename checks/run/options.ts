import type { CheckLayer, CheckOptions } from "../../core/operations/check-report.js";
import { McptestError } from "../../core/support/errors.js";
import { PRESETS } from "../../core/manifest/presets.js";
import { assertDate } from "../../core/manifest/reference-date.js";
import type { Config } from "../../project/config/types.js";
import { backendNames } from "../../provisioners/index.js";
import { Profile } from "../mapping/profile.js";

const LAYERS: readonly CheckLayer[] = ["smoke", "functional", "edge", "faults", "stress"];
const USUAL_SECONDS = 30;
const MOST_SECONDS = 3600;

export interface Choice {
  readonly layers: readonly CheckLayer[];
  readonly profiles: readonly Profile[];
  readonly timeoutMs: number;
}

export function choose(config: Config, options: CheckOptions): Choice {
  const names = Object.keys(config.connectors);
  const { layers = ["smoke"], connectors = names, timeout = USUAL_SECONDS, update } = options;
  if (names.length === 0)
    throw new McptestError(
      "config",
      "The config has no `connectors`, so there is nothing to check.",
      "docs/check.md in the package shows how to add one.",
    );
  requireAmong("layer", layers, LAYERS);
  requireAmong("connector", connectors, names);
  if (options.only) requireAmong("target", options.only, backendNames());
  if (options.presets?.length) requireAmong("preset", options.presets, PRESETS);
  if (options.date !== undefined) assertDate(options.date);
  if (!(timeout > 0 && timeout <= MOST_SECONDS))
    throw new McptestError(
      "usage",
      `The time limit must be a number of seconds up to ${MOST_SECONDS}.`,
      "Correct --timeout.",
    );
  const counting = connectors.find((name) => {
    const { budget } = config.connectors[name] ?? {};
    return typeof budget === "object" && budget.requests !== undefined;
  });
  if (counting !== undefined && !config.faults)
    throw new McptestError(
      "config",
      `The connector "${counting}" has a budget of requests, which only the fault proxy can count.`,
      "Write `faults: true` in the config, and run `mcptest reset`.",
    );
  return {
    layers: LAYERS.filter((layer) => layers.includes(layer) || (update && layer === "smoke")),
    profiles: Object.entries(config.connectors).flatMap(([name, one]) =>
      connectors.includes(name) ? new Profile(name, one) : [],
    ),
    timeoutMs: Math.ceil(timeout * 1000),
  };
}

function requireAmong(thing: string, chosen: readonly string[], all: readonly string[]): void {
  const unknown = chosen.length === 0 ? "" : chosen.find((one) => !all.includes(one));
  if (unknown !== undefined)
    throw new McptestError(
      "usage",
      `"${unknown}" is not a ${thing}.`,
      `The ${thing}s are ${all.join(", ")}.`,
    );
}
