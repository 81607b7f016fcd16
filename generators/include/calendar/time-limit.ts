import { runInThisContext } from "node:vm";

const LIMIT_MS = 3000;

/** Some rules, such as every 30 February, keep ical.js searching for ever. Only `vm` can end a synchronous loop. */
export function withinLimit<T>(subject: string, work: () => T): T {
  const key = Symbol.for("mcptest.work");
  try {
    Reflect.set(globalThis, key, work);
    return runInThisContext('globalThis[Symbol.for("mcptest.work")]()', { timeout: LIMIT_MS }) as T;
  } catch (error) {
    const isTimeout = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isTimeout ? new Error(`${subject} gives no date.`) : error;
  } finally {
    Reflect.deleteProperty(globalThis, key);
  }
}
