import { closest } from "../../core/config-check.js";
import type { Check } from "../check.js";
import type { Connector } from "../connector.js";
import { fits } from "../text.js";

/**
 * Only a warning, since the id may be that of an item in a preset that is not seeded just now.
 * @param checks Those of every layer, whichever are run.
 */
export function warnOfIdleEntries({ name, config, setting }: Connector, checks: readonly Check[]): void {
  const ids = checks.filter(({ gate }) => !gate).map(({ id }) => id);
  for (const pattern of Object.keys(config.knownFailures ?? {})) {
    if (ids.some((id) => fits(pattern, id))) continue;
    const close = closest(pattern, ids);
    setting.reporter.warn(
      `\`connectors.${name}.knownFailures\` has "${pattern}", which fits no check that may fail, in any layer. ` +
        (close ? `Did you mean "${close}"?` : "Correct or remove it."),
    );
  }
}
