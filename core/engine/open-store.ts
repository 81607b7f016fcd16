import { McptestError } from "../support/errors.js";
import type { Task } from "../support/reporter.js";
import type { Project } from "./project.js";
import type { Context } from "./provisioner.js";
import { assertRecorded } from "./session.js";
import type { Store } from "./store.js";
import type { Target } from "./target.js";

/** Like a reset, it works only on an account that our state records. The backend then looks for its mark. */
export async function openStore(project: Project, backend: string, task: Task): Promise<Store> {
  const target = (await project.targets()).find(({ name }) => name === backend);
  if (target?.store) return target.store(await contextFor(project, target, task));
  throw new McptestError(
    "usage",
    `The account has no items in a backend called "${backend}".`,
    "Turn it on in the config, and run `mcptest recreate`.",
  );
}

export async function contextFor(
  project: Project,
  target: Target,
  { signal, reporter }: Task,
): Promise<Context> {
  const [secrets = {}, record] = await Promise.all([
    project.credentials.load(),
    project.state.recordOf(target),
  ]);
  assertRecorded(project, { secrets }, { ...target, record });
  const { user, timeoutMs } = project.config;
  const account = { user, secret: secrets[target.name] ?? "", secrets, memory: record };
  return { ...account, recorded: true, adopting: false, timeoutMs, signal, reporter };
}
