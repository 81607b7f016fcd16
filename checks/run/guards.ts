import type { CheckOptions } from "../../core/operations/check-report.js";
import { McptestError } from "../../core/support/errors.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { answersAt } from "../../core/support/port.js";
import { PRESETS } from "../../core/manifest/presets.js";
import type { Reporter } from "../../core/support/reporter.js";
import type { Target } from "../../core/engine/target.js";
import { expandVariables } from "../../core/support/variables.js";
import type { Choice } from "./options.js";

/** Before a connector starts, since one that misses its backend may look for another. */
export async function requireUp({ label, address, sandbox }: Target): Promise<void> {
  if (!/^https?:/.test(address) || (await answersAt(address))) return;
  throw new McptestError(
    "unreachable",
    `${label} does not answer at ${address}.`,
    sandbox ? "`mcptest reset` starts it." : "Start it.",
  );
}

export function refuseLoad(targets: readonly Target[], { profiles }: Choice): void {
  const isRemote = (url: string): boolean =>
    !/^https?:\/\/(127(\.\d+){3}|localhost|\[::1\])(:[^/@]*)?(\/|$)/.test(url);
  const shared = [
    ...targets.filter(({ sandbox }) => !sandbox).map(({ label }) => label),
    ...profiles
      .filter(({ config }) => config.url && isRemote(expandVariables(config.url, "connectors")))
      .map(({ name }) => `the connector "${name}"`),
  ];
  if (shared.length === 0) return;
  throw new McptestError(
    "refused",
    `The stress layer would load ${shared.join(" and ")}, outside the sandbox.`,
    "That can stall other users. To go ahead, add --allow-load.",
  );
}

/** --only chooses what is reset, not what is checked. The reset is also what shows that an account is still ours. */
export function requireTargets(
  targets: readonly Pick<Target, "name" | "label">[],
  { only }: CheckOptions,
): void {
  const skipped = only && targets.find(({ name }) => !only.includes(name));
  if (!skipped) return;
  throw new McptestError(
    "usage",
    `--only leaves out ${skipped.label}, which this run uses.`,
    `Add ${skipped.name}, or choose the connectors with --connector.`,
  );
}

/** A run that resets nothing would check other data than it was asked to, and could pass. */
export function requireSeeded(manifest: Manifest, { presets = [], date, scale }: CheckOptions): void {
  const [flag] = [
    unseededIn(manifest, presets).length > 0 ? "--preset" : [],
    date !== undefined && date !== manifest.referenceDate ? "--date" : [],
    scale !== undefined && scale !== (manifest.data.scale ?? scale) ? "--scale" : [],
  ].flat();
  if (flag)
    throw new McptestError(
      "usage",
      `The account was not seeded with that ${flag}, and this run resets nothing.`,
      "Add --reset.",
    );
}

export function warnOfPresets(manifest: Manifest, { layers }: Choice, reporter: Reporter): void {
  const unseeded = unseededIn(manifest);
  if (layers.includes("edge") && unseeded.length > 0)
    reporter.warn(
      `Not seeded, and so not checked: ${unseeded.join(" and ")}. To check them too, add --preset ${[...manifest.presets, ...unseeded].join()}.`,
    );
}

export function unseededIn({ presets }: Manifest, wanted: readonly string[] = PRESETS): string[] {
  return wanted.filter((name) => !presets.includes(name));
}
