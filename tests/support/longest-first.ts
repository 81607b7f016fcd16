import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Files that take minutes, or wait for downloads. One that started last would keep the run going alone. */
const LONGEST = [
  "tests/slow/package.test.ts",
  "tests/slow/integrations/examples.test.ts",
  "tests/slow/protection/shared-machine.test.ts",
  "tests/slow/programs.test.ts",
  "tests/slow/example/breaks.test.ts",
  "tests/slow/large/radicale.test.ts",
  "tests/slow/copies.test.ts",
  "tests/slow/protection/owners.test.ts",
  "tests/integrations/vitest.test.ts",
  "tests/account/guards.test.ts",
  "tests/account/lifecycle.test.ts",
];

/** In a fresh clone Vitest knows no durations, and goes by the files' sizes. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const longest = LONGEST.flatMap((path) => files.filter(({ moduleId }) => moduleId.endsWith(path)));
    return [...new Set([...longest, ...(await super.sort(files))])];
  }
}
