import { inject, type TestContext } from "vitest";
import type { Account } from "../../index.js";
import { openIn, throwWithHint } from "./run.js";

declare module "vitest" {
  interface TaskMeta {
    mcptestReadOnly?: boolean;
  }
}

/** Opened once, and before any turn has put its lease in the environment. */
let opened: Promise<Account> | undefined;

/** Holds the account for one test, from its reset until the test's other fixtures are torn down. */
export async function accountFixture(
  { task, signal }: TestContext,
  use: (account: Account) => Promise<void>,
): Promise<void> {
  const account = await (opened ??= openForThisWorker()).catch(throwWithHint);
  const turn = await account.beginTest({ readOnly: task.meta.mcptestReadOnly, signal }).catch(throwWithHint);
  const restoreEnvironment = setEnvironment(turn.variables);
  try {
    await use(account);
  } finally {
    restoreEnvironment();
    await turn.end();
  }
}

function openForThisWorker(): Promise<Account> {
  // Without the global set-up, all workers take turns on the main account.
  const { root, isParallel } = inject("mcptest") ?? { root: process.cwd(), isParallel: false };
  return openIn(root, { worker: isParallel ? Number(process.env.VITEST_POOL_ID) : undefined });
}

/** Gives the function that undoes it. */
function setEnvironment(variables: Readonly<Record<string, string>>): () => void {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  return () => {
    for (const [name, value] of before) {
      if (value === undefined) Reflect.deleteProperty(process.env, name);
      else process.env[name] = value;
    }
  };
}
