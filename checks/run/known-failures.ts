import { closest } from "../../project/config/check.js";
import { OPERATION_NAMES } from "../../project/config/connector-operations.js";
import type { Check } from "../layers/check.js";
import type { Connector } from "../client/connector.js";
import { unseededIn } from "./guards.js";
import { fits } from "../text.js";

export interface KnownFailure {
  /** The same for all checks that one entry of one connector fits. */
  readonly key: string;
  readonly reason: string;
}

export function knownEntryOf({ name, config }: Connector, id: string): KnownFailure | undefined {
  const entry = Object.entries(config.knownFailures ?? {}).find(([pattern]) => fits(pattern, id));
  return entry && { key: `${name} ${entry[0]}`, reason: entry[1] };
}

/** @param checks Those of every layer, whichever are run. */
export function warnOfIdleEntries(connector: Connector, checks: readonly Check[]): void {
  const { name, config, setting } = connector;
  const ids = [
    ...checks.filter(({ gate }) => !gate).map(({ id }) => id),
    ...OPERATION_NAMES.filter((one) => connector.maps(one)),
  ];
  const isPartial = unseededIn(setting.manifest).length > 0;
  for (const pattern of Object.keys(config.knownFailures ?? {})) {
    if (ids.some((id) => fits(pattern, id))) continue;
    const [head, tail] = [pattern.replace(/\/.*/, ""), pattern.replace(/.*?\//, "")];
    const tails = ids.filter((id) => id.startsWith(`${head}/`)).map((id) => id.slice(head.length + 1));
    const close = tails.length === 0 || closest(tail, tails) ? closest(pattern, ids) : undefined;
    // It may name an item of a preset that is not seeded just now.
    if (isPartial && !close && OPERATION_NAMES.some((one) => connector.maps(one) && fits(head, one)))
      continue;
    setting.reporter.warn(
      `\`connectors.${name}.knownFailures\` has "${pattern}", which fits no check that may fail, in any layer. ` +
        (close ? `Did you mean "${close}"?` : "Correct or remove it."),
    );
  }
}
