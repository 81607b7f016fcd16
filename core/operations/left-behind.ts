// An account that we made is out of reach once the config turns its backend off or points elsewhere.
import { McptestError } from "../errors.js";
import type { Project } from "../project.js";
import { selector, type Selection } from "../session.js";

/** One error for each such account among the selected targets. */
export async function leftBehind(project: Project, selection: Selection): Promise<McptestError[]> {
  const { state, config } = project;
  const [isSelected, configured] = [selector(project, selection), await project.targets()];
  const errors: McptestError[] = [];
  for (const [name, location] of await state.locations()) {
    const target = configured.find((one) => one.name === name);
    if (!isSelected(name) || (target && (await state.recordOf(target)).exists)) continue;
    const place = location.includes("/") ? `at ${location}` : `in the ${location.split(" ")[0] ?? ""}`;
    errors.push(
      new McptestError(
        "config",
        `The ${name} account "${config.user}" ${place} stays, since the config no longer names it.`,
        `Name it again and run \`mcptest destroy\`. If it is gone already, delete ${state.pathOf(`${name}.json`)}.`,
      ),
    );
  }
  return errors;
}
