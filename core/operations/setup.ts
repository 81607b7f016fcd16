import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { selector, type Selection } from "../engine/session.js";

export interface SetupOptions extends RunOptions, Selection {
  /** Asked before each use of apt or brew. By default the answer is no. */
  readonly confirm?: (commandLine: string) => Promise<boolean>;
}

export function setup(project: Project, options: SetupOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    const { confirm = () => Promise.resolve(false) } = options;
    const request = {
      wanted: selector(project, options),
      confirm,
      signal: run.signal,
      reporter: run.reporter,
    };
    await run.carryOut("programs", await project.planSetup(request));
  });
}
