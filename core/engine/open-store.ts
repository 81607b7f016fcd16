import { McptestError } from "../support/errors.js";
import type { Task } from "../support/reporter.js";
import type { Project } from "./project.js";
import { assertRecorded } from "./session.js";
import type { Store } from "./store.js";

/** Like a reset, it works only on an account that our state records. The backend then looks for its mark. */
export async function openStore(
  project: Project,
  backend: string,
  { signal, reporter }: Task,
): Promise<Store> {
  const target = (await project.targets()).find(({ name }) => name === backend);
  if (!target?.store) {
    throw new McptestError(
      "usage",
      `The account has no items in a backend called "${backend}".`,
      "Turn it on in the config, and run `mcptest recreate`.",
    );
  }
  const [secrets = {}, record] = await Promise.all([
    project.credentials.load(),
    project.state.recordOf(target),
  ]);
  assertRecorded(project, { secrets }, { ...target, record });
  const { user, timeoutMs } = project.config;
  const account = { user, secret: secrets[backend] ?? "", secrets, memory: record };
  return target.store({ ...account, recorded: true, adopting: false, timeoutMs, signal, reporter });
}
