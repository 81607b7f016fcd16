import { setTimeout as sleep } from "node:timers/promises";

interface Patience {
  readonly everyMs: number;
  readonly forMs: number;
  readonly signal?: AbortSignal;
}

/** Asks until the answer is truthy or the time is up, and gives the last answer. */
export async function poll<T>(ask: () => Promise<T>, { everyMs, forMs, signal }: Patience): Promise<T> {
  const deadline = Date.now() + forMs;
  for (;;) {
    const answer = await ask();
    if (answer || Date.now() >= deadline) return answer;
    await sleep(everyMs, undefined, { signal });
  }
}
