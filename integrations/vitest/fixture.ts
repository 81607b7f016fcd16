import { inject, type TestContext } from "vitest";
import { whatChanged } from "../../core/changes/describe.js";
import type { Account, Turn } from "../../index.js";
import { addToFailure } from "./failure.js";
import { matchersSettled } from "./matchers.js";
import { openIn, throwWithHint } from "./run.js";
import { blankSecrets } from "./secrets.js";
import { warnOnce } from "./warnings.js";

/** Opened once, and before any turn has put its lease in the environment. */
let opened: Promise<Account> | undefined;
let current: Turn | undefined;

/** Holds the account for one test, from its reset until the test's other fixtures are torn down. */
export async function accountFixture(
  { task, signal }: TestContext,
  use: (account: Account) => Promise<void>,
): Promise<void> {
  const account = await (opened ??= openForThisWorker()).catch(throwWithHint);
  // The test's hooks and other fixtures may be the ones that start a connector.
  const { mcptestReadOnly: readOnly, mcptestItems: items, mcptestOnly: only } = task.meta;
  const options = { readOnly, items, only, prove: "running", signal } as const;
  const turn = (current = await account.beginTest(options).catch(throwWithHint));
  blankSecrets(turn.secrets);
  const restoreEnvironment = setEnvironment(turn.variables);
  // A test that is retried keeps the errors of its earlier attempts.
  const earlier = task.result?.errors?.length ?? 0;
  try {
    await use(account);
    await matchersSettled();
    const failure = task.result?.errors?.[earlier];
    if (failure) addToFailure(failure, await whatChanged(account));
    await turn
      .requireUnwritten()
      .catch(throwWithHint)
      .catch(async (error: unknown) => {
        if (!failure) addToFailure(error as Error, await whatChanged(account));
        throw error;
      });
  } finally {
    restoreEnvironment();
    current = undefined;
    await turn.end({ failed: (task.result?.errors?.length ?? 0) > earlier }).catch(throwWithHint);
  }
}

/** Undefined where no connector is left to prove, as is usual. */
export function provingTheRest(): Promise<void> | undefined {
  return current?.unproven.length ? current.proveConnectors().catch(throwWithHint) : undefined;
}

function openForThisWorker(): Promise<Account> {
  // Without the global set-up, all workers take turns on the main account.
  const { root, isParallel, warned } = inject("mcptest") ?? {
    root: process.cwd(),
    isParallel: false,
    warned: undefined,
  };
  const worker = isParallel ? Number(process.env.VITEST_POOL_ID) : undefined;
  return openIn(root, { worker, reporter: { warn: warnOnce(warned) } });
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
