import { aroundEach, TestRunner, type RunnerTask, type TestAPI, type TestOptions } from "vitest";
import type { Account } from "../../index.js";
import { accountFixture, provingTheRest } from "./fixture.js";
import { blankSecrets } from "./secrets.js";

interface Fixtures {
  /** This worker's account, reset before the test. */
  mcptest: Account;
}

type Declare = (this: unknown, ...args: unknown[]) => void;

const NO_TIME_LIMIT = 0;
const suitesWithHook = new WeakSet<RunnerTask>();

/** Options for a test or a suite that writes nothing. One that does write fails. */
export const readOnly: Pick<TestOptions, "meta"> = { meta: { mcptestReadOnly: true } };

/** Vitest's `test`, with the account to itself and reset beforehand. */
export const test: TestAPI<Fixtures> = onFirstUse(() =>
  TestRunner.createTaskCollector(declare).extend<Fixtures>({ mcptest: accountFixture }),
);

/** Every form ends here: `test.for`, `test.concurrent`, the result of `test.extend` and so on. */
function declare(this: unknown, name: unknown, ...rest: unknown[]): void {
  const collector = TestRunner.getCurrentSuite();
  (collector.test as unknown as { fn: Declare }).fn.apply(this, [name, ...rest.map(afterProof)]);
  const task = collector.tasks.at(-1) as RunnerTask;
  const suite = task.suite ?? task.file;
  if (suitesWithHook.has(suite)) return;
  suitesWithHook.add(suite);
  // For `beforeAll`, which comes before any turn, where there is no global set-up.
  blankSecrets();
  // A fixture is set up on the clock of whoever first names it. So it is named here, ahead of the test.
  // eslint-disable-next-line @typescript-eslint/no-unused-vars
  aroundEach<Fixtures>((runTest, { mcptest }) => runTest(), NO_TIME_LIMIT);
}

/** Vitest has no hook between a test's fixtures and its body, so the body itself waits for the proof. */
function afterProof(body: unknown): unknown {
  if (typeof body !== "function") return body;
  return new Proxy(body, {
    apply(_, self, args): unknown {
      const run = (): unknown => Reflect.apply(body, self, args);
      return provingTheRest()?.then(run) ?? run();
    },
    // Vitest reads the names of the fixtures from the source.
    get: (_, key): unknown => (key === "toString" ? () => body.toString() : Reflect.get(body, key)),
  });
}

/** `extend` throws outside a test file, and the global set-up imports this module too. */
function onFirstUse<T extends (...args: never[]) => unknown>(make: () => T): T {
  let made: T | undefined;
  return new Proxy((() => undefined) as T, {
    apply: (_, self, args): unknown => Reflect.apply((made ??= make()), self, args),
    get: (_, key): unknown => Reflect.get((made ??= make()), key),
  });
}
