import { setMaxListeners } from "node:events";
import { runInNewContext } from "node:vm";

/** Gives `work` a signal that fires with `signal`, or when the time is up. */
export async function withinSeconds<T>(
  seconds: number,
  signal: AbortSignal,
  work: (limit: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const limit = new AbortController();
  const stop = (): void => limit.abort();
  const timer = setTimeout(stop, seconds * 1000);
  setMaxListeners(0, signal);
  signal.addEventListener("abort", stop);
  try {
    return await work(limit.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}

/** Interrupts synchronous work, even inside a library's endless loop. What it has stored so far stays. */
export function finishesWithin(seconds: number, work: () => void): boolean {
  try {
    runInNewContext("work()", { work }, { timeout: Math.ceil(seconds * 1000) });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    throw error;
  }
}
