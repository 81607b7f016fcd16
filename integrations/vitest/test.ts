import { aroundEach, test as plainTest, TestRunner, type TestAPI } from "vitest";
import type { Account } from "../../index.js";
import { accountFixture, provingTheRest } from "./fixture.js";
import { addMatchers } from "./matchers.js";
import { withAllWishes } from "./options.js";
import { blankSecrets } from "./secrets.js";

interface Fixtures {
  /** This worker's account, reset before the test. */
  mcptest: Account;
}

type Declare = (...args: unknown[]) => unknown;

const NO_TIME_LIMIT = 0;
/** The methods of `test` whose result declares tests too. */
const DERIVING = new Set<unknown>(["each", "for", "extend", "override", "scoped", "skipIf", "runIf"]);

let extended: Declare | undefined;
let suiteHasHook = false;

/** Vitest's `test`, with the account to itself and reset beforehand. */
export const test = takingTurns(
  () => (extended ??= plainTest.extend<Fixtures>({ mcptest: accountFixture }) as Declare),
) as TestAPI<Fixtures>;

/** @param original Called on use: `extend` throws outside a test file, and the global set-up imports this module too. */
function takingTurns(original: () => Declare): Declare {
  const declare: Declare = (name, ...rest) => {
    hookSuite();
    return original()(name, ...withOptions(rest).map(afterProof));
  };
  return new Proxy(declare, {
    get(_, key): unknown {
      const member: unknown = Reflect.get(original(), key);
      if (typeof member !== "function") return member;
      // A modifier, such as `concurrent`.
      if ("extend" in member) return takingTurns(() => member as unknown as Declare);
      if (!DERIVING.has(key)) return member;
      return (...args: unknown[]) => {
        const derived = Reflect.apply(member, original(), args) as Declare;
        return takingTurns(() => derived);
      };
    },
  });
}

/** The arguments after a test's name: its options and its body, or its body and its time limit. */
function withOptions(given: unknown[]): unknown[] {
  const [first, second] = given;
  const hasOptions = typeof first === "object" && first !== null;
  const own = hasOptions ? first : typeof second === "number" ? { timeout: second } : {};
  const options = withAllWishes(own, TestRunner.getCurrentSuite().options);
  return options === own ? given : [options, hasOptions ? second : first];
}

function hookSuite(): void {
  // Vitest awaits each file and each `describe`, so tests that are declared in one go share a suite.
  if (suiteHasHook) return;
  suiteHasHook = true;
  void Promise.resolve().then(() => (suiteHasHook = false));
  // For `beforeAll`, which comes before any turn, where there is no global set-up.
  blankSecrets();
  addMatchers();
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
