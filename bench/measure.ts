import { spawn, type SpawnOptions } from "node:child_process";
import { resultOf, type Result } from "../tests/support/project.js";

/** How often a round repeats work that takes milliseconds. */
export const QUICK_REPEATS = 9;

/** Times by the name of what was timed, in milliseconds. */
export class Samples {
  private readonly times = new Map<string, number[]>();

  add(name: string, milliseconds: number): void {
    this.times.set(name, [...(this.times.get(name) ?? []), milliseconds]);
  }

  async time<T>(name: string, work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.add(name, performance.now() - start);
    return result;
  }

  median(name: string): number {
    const sorted = this.times.get(name)?.toSorted((a, b) => a - b) ?? [];
    const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
    if (low === undefined || high === undefined) throw new Error(`Nothing was measured as "${name}".`);
    return (low + high) / 2;
  }
}

export async function run(
  program: string,
  args: readonly string[],
  options: SpawnOptions = {},
): Promise<Result> {
  const result = await resultOf(spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options }));
  if (result.code !== 0) throw new Error(`${[program, ...args].join(" ")} failed:\n${result.stderr}`);
  return result;
}

/** These add the same time to the start of every Node process, which would flatter a ratio to `node -e 0`. */
export function dropStartUpCosts(): void {
  delete process.env.NODE_EXTRA_CA_CERTS;
  delete process.env.NODE_OPTIONS;
}

/** A time counts only if the work was really done. */
export function check(holds: boolean, what: string): void {
  if (!holds) throw new Error(`The benchmark expected ${what}.`);
}
