import type { Task } from "../../core/support/reporter.js";

const REMINDER_MS = 15_000;

/** Says what is about to happen, and repeats it while a silent installer works. */
export async function step<T>(label: string, task: Task, work: () => Promise<T>): Promise<T> {
  const started = Date.now();
  task.reporter.progress(label);
  const reminder = setInterval(() => {
    task.reporter.progress(`${label} (${Math.round((Date.now() - started) / 1000)} s)`);
  }, REMINDER_MS);
  try {
    return await work();
  } finally {
    clearInterval(reminder);
  }
}
