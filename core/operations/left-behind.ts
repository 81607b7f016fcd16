// An account that we made is out of reach once the config turns its backend off or points elsewhere.
import { McptestError } from "../support/errors.js";
import type { Project } from "../engine/project.js";
import { selector, type Selection } from "../engine/session.js";

/** An error for each such account among the selected targets, by the target's name. */
export async function leftBehind(project: Project, selection: Selection): Promise<Map<string, McptestError>> {
  const { state, config } = project;
  const [isSelected, configured] = [selector(project, selection), await project.targets()];
  const errors = new Map<string, McptestError>();
  for (const [name, location] of await state.locations()) {
    const target = configured.find((one) => one.name === name);
    if (!isSelected(name) || (target && (await state.recordOf(target)).exists)) continue;
    const place = location.includes("/") ? `at ${location}` : `in the ${location.split(" ")[0] ?? ""}`;
    errors.set(
      name,
      new McptestError(
        "config",
        `The ${name} account "${config.user}" ${place} stays, since the config no longer names it.`,
        `Name it again and run \`mcptest destroy\`. If it is gone already, delete ${state.pathOf(`${name}.json`)}.`,
      ),
    );
  }
  return errors;
}
