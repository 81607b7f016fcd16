/** Its message is written for the caller. That of any other error may hold a secret, and only goes to the log. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  // An error from another process is a plain object.
  return String((error as Partial<Error> | undefined)?.message ?? error);
}

/** For a backend's answer that is no success, or with no status for one that never came. */
export function backendRefusal(backend: string, thing: string, status?: number): Refusal {
  if (status === undefined) return new Refusal(`${backend} does not answer.`);
  if (status === 401) return new Refusal(`${backend} refused the login in config.json.`);
  if (status === 404) return new Refusal(`${backend} has no ${thing}.`);
  if (status === 412) return new Refusal(`The ${thing} has changed meanwhile. Read it again.`);
  return new Refusal(`${backend} answered ${status} for the ${thing}.`);
}
